package hostcmd_test

import (
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestAFileWhoseOwnerCannotBeKeptIsNotReplaced(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root, to make another user's file")
	}
	t.Parallel()
	lab := testlab.New(t)
	lab.BecomeOrdinary()
	if err := os.Chmod(lab.Write("roots", "a\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	out := lab.Run(lab.Share(testlab.Built(t, "ensure")), "line", "roots", "b")
	if out.Code != 1 || !strings.Contains(out.Stderr, "owner") || lab.Read("roots") != "a\n" {
		t.Errorf("want a refusal that names the owner, got:\n%s", out)
	}
}
