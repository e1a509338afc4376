package intent

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// version1 has every field, and must be finished by every later release.
const version1 = `{"version":1,"steps":[{"path":"/a","action":"overwrite","type":"file","inode":7,"digest":"d",` +
	`"before":{"mode":420,"uid":1,"gid":2},"after":{"mode":384,"uid":-1,"gid":-1},"beside":"/tmp/caf\\xe9","backup":"/a~"},{"path":"/b","action":"remove","type":"dir"}]}
{"updates":[{"path":"/a","was":"74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b",` +
	`"entry":{"path":"/a","type":"file","sha256":"","claims":[{"manager":"m","kind":"file","tokens":["A","B"],"origin":{"saved":"S"}}]}},` +
	`{"path":"/b","was":"w","entry":null}],"new_token":"B"}
`

func TestVersion1IsRead(t *testing.T) {
	intent, err := Parse([]byte(version1))
	if err != nil || intent.Steps[0].Beside != commit.Path("/tmp/caf\xe9") {
		t.Fatalf("%+v, %v", intent, err)
	}
	first, _ := json.Marshal(header{Version: version, Steps: intent.Steps})
	second, _ := json.Marshal(intent.Staged)
	if diff := cmp.Diff(version1, string(first)+"\n"+string(second)+"\n"); diff != "" {
		t.Error(diff)
	}
	want := state.Claim{Manager: "m", Kind: "file", Tokens: []string{"A"}, Origin: &state.Origin{Saved: "S"}}
	if diff := cmp.Diff([]state.Claim{want}, intent.Entries(&state.File{}, nil)["/a"].Claims); diff != "" {
		t.Error(diff)
	}
}

func TestLogThatWasCutShortRecordsNothing(t *testing.T) {
	for size := range len(version1) - 1 {
		intent, err := Parse([]byte(version1[:size]))
		if err != nil || intent != nil && intent.Staged != nil {
			t.Fatalf("%d bytes give %+v, %v", size, intent, err)
		}
	}
}

func FuzzNoLogDamagesTheStateFile(f *testing.F) {
	f.Add([]byte(version1))
	f.Fuzz(func(t *testing.T, data []byte) {
		intent, _ := Parse(data)
		if intent == nil {
			return
		}
		file := &state.File{}
		if _, err := state.Parse(file.With(intent.Entries(file, nil)).Bytes()); err != nil {
			t.Error(err)
		}
	})
}
