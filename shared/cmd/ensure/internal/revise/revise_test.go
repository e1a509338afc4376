package revise

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestAnEditSinceTheReadIsNotLost(t *testing.T) {
	lab := testlab.New(t)
	writer := Writer{config: engine.Config{StateFile: lab.State}}
	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())

	_, err := writer.Write(cmd, Revision{Path: lab.Write("main.tf", "# edited\n"), Before: []byte("# read\n"), After: []byte("# updated\n")})
	if err == nil || !strings.Contains(err.Error(), "was edited after it was read") {
		t.Errorf("got %v; want a refusal", err)
	}
	if got := lab.Read("main.tf"); got != "# edited\n" {
		t.Errorf("the file holds %q", got)
	}
}
