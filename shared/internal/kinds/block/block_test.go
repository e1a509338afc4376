package block

import (
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

func marked(name, content string) string {
	return "# BEGIN ensure " + name + "\n" + content + "# END ensure " + name + "\n"
}

func TestABlockGoesWhereItHarmsNothing(t *testing.T) {
	const match = "Match User a\n  Banner none\n"
	one, two := marked("one", "x\ny\n"), marked("two", "n\n")
	for name, c := range map[string]struct {
		before, content string
		anchors         kind.Anchors
		after           string
	}{
		"below the block of its anchor": {one + "z\n", "n", kind.Anchors{InsertAfter: "^x"}, one + two + "z\n"},
		"above the block of its anchor": {one, "n", kind.Anchors{InsertBefore: "^y"}, two + one},
		"outside Ansible's block": {"# BEGIN ANSIBLE MANAGED BLOCK\nx\n# END ANSIBLE MANAGED BLOCK\n", "n", kind.Anchors{InsertAfter: "^x"},
			"# BEGIN ANSIBLE MANAGED BLOCK\nx\n# END ANSIBLE MANAGED BLOCK\n" + two},
		"settings before Match":    {match, "n", kind.Anchors{}, two + match},
		"another Match at the end": {match, "Match User b\n  Banner x", kind.Anchors{}, match + marked("two", "Match User b\n  Banner x\n")},
		"in a section":             {"[a]\nk=1\n\n[b]\n", "n", kind.Anchors{Section: "a"}, "[a]\nk=1\n" + two + "\n[b]\n"},
		"after a section's block":  {"[a]\n" + one + "[b]\n", "n", kind.Anchors{Section: "a"}, "[a]\n" + one + two + "[b]\n"},
		"in a new section":         {"[a]\n" + two, "n", kind.Anchors{Section: "b"}, "[a]\n" + two + "\n[b]\n" + two},
		"with no BOM":              {"a\n", "\ufeffn\r\n", kind.Anchors{}, "a\n" + two},
		"replaced where it stands": {marked("two", "old\n") + match, "n", kind.Anchors{InsertAfter: "Banner"}, two + match},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := want(&kind.Block{Name: "two", Content: &c.content, Anchors: c.anchors})
			f := part.Of([]byte(c.before))
			edit, err := w.Editor.Put(f)
			if after, _ := f.Bytes(); string(after) != c.after || err != nil {
				t.Fatalf("got %q, %v; want %q", after, err, c.after)
			}
			recalled, err := recall(w.Editor.Claim(f), f)
			if recalled == nil || err != nil {
				t.Fatalf("the claim is not found: %v", err)
			}
			err = recalled.Revert(f, edit.Original, edit.Made)
			if reverted, _ := f.Bytes(); string(reverted) != c.before || err != nil {
				t.Errorf("reverting gives %q, %v", reverted, err)
			}
		})
	}
}

func TestMarkersOutOfOrderAreNotGuessedAt(t *testing.T) {
	w, _ := want(&kind.Block{Name: "b", Content: new("x")})
	for _, before := range []string{"# BEGIN ensure b\n", "# END ensure b\n# BEGIN ensure b\n", marked("b", "") + marked("b", "")} {
		if _, err := w.Editor.Put(part.Of([]byte(before))); err == nil || !strings.Contains(err.Error(), "repair them by hand") {
			t.Errorf("%q: %v", before, err)
		}
	}
}
