package record

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A sighting is how a recorded path stood, and what drift found there.
type sighting struct {
	Signature string        `json:"signature"`
	Findings  []drift.Entry `json:"findings,omitempty"`
	// Claims is a digest of the entry that gave the findings, since a claim can be
	// dropped or renewed while its path stays as it is.
	Claims string `json:"claims,omitempty"`
}

func (s sighting) isCurrent(entry state.Entry, signature string) bool {
	return s.Signature == signature && (s.Findings == nil || s.Claims == digestOf(entry))
}

func digestOf(entry state.Entry) string {
	text, _ := json.Marshal(entry) // plain strings cannot fail
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// signature changes whenever the verdict on a path may. A directory's leaves
// out its times, which change with every file in it.
func signature(path string) string {
	var s unix.Stat_t
	if unix.Lstat(path, &s) != nil {
		return "missing"
	}
	if s.Mode&unix.S_IFMT == unix.S_IFDIR {
		return fmt.Sprint(s.Mode, s.Uid, s.Gid)
	}
	return fmt.Sprint(s.Mode, s.Uid, s.Gid, s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano())
}

// survey returns a sighting of each entry, and the paths whose known one was out of date.
func survey(ctx context.Context, host engine.Host, entries []state.Entry, known map[string]sighting) (now map[string]sighting, changed []string, err error) {
	now = make(map[string]sighting, len(entries))
	for _, entry := range entries {
		now[entry.Path] = known[entry.Path]
		if current := signature(entry.Path); !known[entry.Path].isCurrent(entry, current) {
			now[entry.Path], changed = sighting{Signature: current}, append(changed, entry.Path)
		}
	}
	if len(changed) == 0 {
		return now, nil, nil
	}
	report, err := host.Drift(ctx, drift.Query{Paths: changed, FilesOnly: true})
	findings := map[string][]drift.Entry{}
	for _, finding := range report.Entries {
		findings[finding.Path] = append(findings[finding.Path], finding)
	}
	for _, entry := range entries {
		if found := findings[entry.Path]; found != nil && slices.Contains(changed, entry.Path) {
			now[entry.Path] = sighting{now[entry.Path].Signature, withRecordedKeys(ctx, entry, found), digestOf(entry)}
		}
	}
	return now, changed, err
}

// withRecordedKeys checks the manager's claims one by one, since a finding's key
// is for people and does not tell one secret line from another.
func withRecordedKeys(ctx context.Context, entry state.Entry, findings []drift.Entry) []drift.Entry {
	isOwn := func(finding drift.Entry) bool { return finding.Manager == Manager }
	if !slices.ContainsFunc(findings, isOwn) {
		return findings
	}
	findings = slices.DeleteFunc(findings, isOwn)
	for _, c := range entry.Claims {
		var alone state.File
		alone.Update(map[string]*state.Entry{entry.Path: {Path: entry.Path, Type: entry.Type, Claims: []state.Claim{c}}})
		report, _ := drift.Checker{}.Check(ctx, &alone, drift.Query{Managers: []string{Manager}})
		for _, finding := range report.Entries {
			if finding.Path == entry.Path {
				finding.Key = c.Key
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

// seenSuffix names the file beside the state file that spares each task from
// reading every recorded file. It can be deleted at any time.
const seenSuffix = ".seen"

type seenFile struct {
	Version int                 `json:"version"`
	Paths   map[string]sighting `json:"paths"`
}

func loadSeen(stateFile string) map[string]sighting {
	var file seenFile
	data, _ := input.ReadFile(stateFile+seenSuffix, 256<<20)
	if json.Unmarshal(data, &file) != nil || file.Version != 1 {
		return nil
	}
	return file.Paths
}

func saveSeen(stateFile string, seen map[string]sighting) {
	data, _ := json.Marshal(seenFile{1, seen})
	// A reader that meets half of this takes it for none.
	_ = os.WriteFile(stateFile+seenSuffix, data, 0o600)
}
