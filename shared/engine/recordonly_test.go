package engine_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

func TestRecordOnlyClaimsWhatHoldsAndWritesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "f")
	e, err := engine.New(engine.Config{StateFile: filepath.Join(dir, "state.json")})
	if err := errors.Join(err, os.WriteFile(path, []byte("found"), 0o644)); err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{"other", "found"} {
		spec := &kind.File{Common: kind.Common{Path: path}, Content: &content}
		_, err := e.Apply(t.Context(), engine.Request{Specs: kind.List{spec}, RecordOnly: true, Instance: &engine.Instance{Token: "t"}})
		entries, _ := e.List(t.Context(), engine.Selector{})
		data, _ := os.ReadFile(path)
		holds, claimed := content == "found", engine.ReceiptOf(entries, "t") != nil
		if errors.Is(err, engine.ErrDiffers) == holds || claimed != holds || string(data) != "found" {
			t.Errorf("%s: claimed is %v, the file holds %q, and the error is %v", content, claimed, data, err)
		}
	}
}
