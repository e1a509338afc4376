package yamlcmd

import (
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestRewriteLosesNothing(t *testing.T) {
	lab := testlab.New(t)
	if err := os.Link(lab.Write("linked.yml", "read"), lab.Path("other.yml")); err != nil {
		t.Fatal(err)
	}
	lab.Write("edited.yml", "edited since")

	for name, want := range map[string]string{"linked.yml": "hard link", "edited.yml": "changed while"} {
		before := lab.Read(name)
		if err := rewrite(lab.Path(name), []byte("read"), []byte("fixed")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error about %q", name, err, want)
		}
		if got := lab.Read(name); got != before {
			t.Errorf("%s now holds %q", name, got)
		}
	}
	if entries, err := os.ReadDir(lab.Dir); err != nil || len(entries) != 3 {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
}
