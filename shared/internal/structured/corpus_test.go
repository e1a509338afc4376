package structured

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// keysOf returns the key of each entry of a document, and a new one in each mapping.
func keysOf(key Key, n *node) (keys []Key) {
	if n.shape != mapping {
		return nil
	}
	for _, c := range n.children {
		keys = append(append(keys, key.child(c.name)), keysOf(key.child(c.name), c)...)
	}
	return append(keys, key.child("added"))
}

func editAndUndo(format Format, content []byte, key Key, value any) ([]byte, error) {
	d, err := Parse(format, content)
	if err != nil {
		return nil, err
	}
	change, err := d.Set(key, value)
	switch {
	case err != nil:
		return content, nil // A refusal changes nothing.
	case change.Added:
		err = d.Retract(key, change.Base)
	case change.Replaced:
		err = d.Restore(key, change.Previous)
	}
	if err != nil {
		return nil, err
	}
	return d.Bytes()
}

func TestOtherPeoplesFilesAreEditedAndRestored(t *testing.T) {
	const keysTried, largest = 6, 20_000
	values := []any{"one\ntwo\n", "text", map[string]any{"a": []any{"b"}}}
	edits := 0
	err := filepath.WalkDir(testlab.Corpus(t, "inventory"), func(path string, entry fs.DirEntry, err error) error {
		format := Detect(path, "")
		if err != nil || !entry.Type().IsRegular() || format.Name == "" {
			return err
		}
		content := must(os.ReadFile(path))(t)
		d, err := Parse(format, content)
		if err != nil || len(content) > largest {
			t.Logf("%s is left out: %v", path, err)
			return nil
		}
		keys := keysOf(nil, d.root)
		for i := len(keys) - 1; i >= 0; i -= 1 + len(keys)/keysTried {
			edits++
			if got, err := editAndUndo(format, content, keys[i], values[edits%len(values)]); err != nil || string(got) != string(content) {
				t.Errorf("%s is not restored after setting %s to %q: %v", path, keys[i], values[edits%len(values)], err)
			}
		}
		return nil
	})
	if err != nil || edits == 0 {
		t.Fatalf("%d edits: %v", edits, err)
	}
	t.Log(edits, "edits")
}
