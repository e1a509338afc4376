package record

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

func TestADriftedFileIsReadAgainOnlyWhenItOrItsClaimChanges(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	path, stateFile := filepath.Join(dir, "large"), filepath.Join(dir, "state.json")
	host, err := Settings{StateFile: stateFile}.Open(true)
	must(err)
	claimAsItStands := func() {
		spec := &kind.File{Common: kind.Common{Path: path}, Source: path}
		_, err := host.Apply(t.Context(), engine.Request{Specs: kind.List{spec}, RecordOnly: true, Sources: source.Local{}})
		must(err)
	}
	want := func(when string, read, findings int) {
		t.Helper()
		entries, err := host.List(t.Context(), engine.Selector{})
		must(err)
		seen, changed, err := survey(t.Context(), host, entries, loadSeen(stateFile))
		must(err)
		saveSeen(stateFile, seen)
		if found := seen[entries[0].Path].Findings; len(changed) != read || len(found) != findings {
			t.Errorf("%s: read %q and found %v; want %d read and %d found", when, changed, found, read, findings)
		}
	}

	must(os.WriteFile(path, []byte("ours"), 0o644))
	claimAsItStands()
	must(os.WriteFile(path, []byte("edited"), 0o644))
	want("at first", 1, 1)
	want("again", 0, 1)
	claimAsItStands()
	want("with the claim renewed", 1, 0)
}
