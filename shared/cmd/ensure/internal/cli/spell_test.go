package cli

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A library that rewords its advice would silently bring option names back.
func TestEachPhraseIsStillALibrarys(t *testing.T) {
	shared := os.DirFS(testlab.Root(t) + "/shared")
	var sources strings.Builder
	err := fs.WalkDir(shared, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, "cmd/") {
			return err
		}
		data, err := fs.ReadFile(shared, path)
		sources.Write(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for phrase := range advice {
		if !strings.Contains(sources.String(), phrase) {
			t.Errorf("no message says %q; give its new words in advice", phrase)
		}
	}
}
