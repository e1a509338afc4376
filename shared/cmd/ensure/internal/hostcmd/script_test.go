package hostcmd_test

import (
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestScripts(t *testing.T) { testlab.RunScripts(t, "testdata", "ensure") }
