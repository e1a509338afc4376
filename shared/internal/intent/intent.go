// Package intent is the log, beside the state file, of the write that is under
// way. A run that is killed leaves it for the next, which records what was done.
//
// The log has two lines of JSON. The first lists the steps, before any hidden
// file is made. The second has what is to be recorded, and is durable before the
// first rename. The log is empty between writes.
package intent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const version = 1

// An Intent is a write that did not end.
type Intent struct {
	Steps []commit.Step
	// Staged is nil if the write did not get as far as its first rename.
	Staged *Staged
}

type header struct {
	Version int           `json:"version"`
	Steps   []commit.Step `json:"steps"`
}

// Staged is what a write will record.
type Staged struct {
	Updates []Update `json:"updates"`
	// NewToken names an instance that the write creates. Until the write is
	// recorded, no tool has stored it.
	NewToken string `json:"new_token,omitempty"`
}

// An Update is a change to the state file.
type Update struct {
	Path string `json:"path"`
	// Was is the digest of the entry that it replaces in the state file itself,
	// which other releases write too.
	Was string `json:"was"`
	// Entry is nil to remove the entry.
	Entry *state.Entry `json:"entry"`
}

// Updates returns those of entries that differ from the state file's.
func Updates(file *state.File, entries map[string]*state.Entry) (updates []Update) {
	for path, entry := range entries {
		if was := file.Get(path); !bytes.Equal(encode(was), encode(entry)) {
			updates = append(updates, Update{Path: path, Was: digestOf(was), Entry: entry})
		}
	}
	return updates
}

// ChangesPresent reports whether the update is of more than claims of absence.
func (u Update) ChangesPresent() bool { return u.Was != digestOf(u.Entry) }

func encode(entry *state.Entry) []byte {
	data, _ := json.Marshal(entry) // plain strings cannot fail
	return data
}

func digestOf(entry *state.Entry) string {
	present, _ := Split(entry)
	return digest.Of(encode(present))
}

// Split parts an entry's claims of absence from the rest. Each part may be nil.
func Split(entry *state.Entry) (present, absent *state.Entry) {
	isAbsent := func(c state.Claim) bool { return c.Absent }
	if entry == nil || !slices.ContainsFunc(entry.Claims, isAbsent) {
		return entry, nil
	}
	present, absent = new(*entry), &state.Entry{Path: entry.Path, Type: state.TypeFile}
	present.Claims = slices.DeleteFunc(slices.Clone(entry.Claims), isAbsent)
	absent.Claims = slices.DeleteFunc(slices.Clone(entry.Claims), func(c state.Claim) bool { return !c.Absent })
	if len(present.Claims) == 0 {
		present = nil
	}
	return present, absent
}

// Parse returns nil for a log with no whole first line. A line that cannot be
// read was cut short before it was durable, so nothing rests on it.
func Parse(data []byte) (*Intent, error) {
	first, second, _ := bytes.Cut(data, []byte("\n"))
	var head header
	err := json.Unmarshal(first, &head)
	if head.Version > version {
		return nil, fmt.Errorf("it was left by a newer release (version %d), which must finish it; upgrade ensure", head.Version)
	}
	if err != nil || head.Version != version || slices.ContainsFunc(head.Steps, func(s commit.Step) bool { return !filepath.IsAbs(string(s.Path)) }) {
		return nil, nil
	}
	intent := &Intent{Steps: head.Steps}
	if json.Unmarshal(second, &intent.Staged) != nil || intent.Staged != nil && slices.ContainsFunc(intent.Staged.Updates, Update.isDamaged) {
		intent.Staged = nil
	}
	return intent, nil
}

// isDamaged keeps out of the state file what would make it unreadable.
func (u Update) isDamaged() bool {
	if u.Entry == nil {
		return false
	}
	var file state.File
	file.Update(map[string]*state.Entry{u.Path: u.Entry})
	parsed, err := state.Parse(file.Bytes())
	return err != nil || u.Entry.Path != u.Path || parsed.Get(u.Path) == nil
}

// Dirs returns the directories whose locks cover clearing up after the write.
func (i *Intent) Dirs() (dirs []string) {
	for _, step := range i.Steps {
		dirs = append(dirs, filepath.Dir(string(step.Path)))
	}
	return dirs
}

// Entries returns what the state file lacks of the changes that were made.
//
// Terraform tries a create again under another token. So the new token is left
// out, and its claim waits, with its origin, for the next instance.
func (i *Intent) Entries(file *state.File, unmade map[string]bool) map[string]*state.Entry {
	entries := map[string]*state.Entry{}
	if i.Staged == nil || len(unmade) == len(i.Steps) {
		return entries
	}
	for _, u := range i.Staged.Updates {
		now := file.Get(u.Path)
		switch sum := digestOf(now); {
		case unmade[u.Path]:
		case sum == digestOf(u.Entry): // the write may have ended, and its token been stored
			entries[u.Path] = u.Entry
		case sum == u.Was:
			entries[u.Path] = i.Staged.withoutToken(u.Entry)
		case now != nil && u.Entry != nil:
			entries[u.Path] = i.Staged.withoutToken(i.Staged.withOrigins(*now, u.Entry.Claims))
		}
	}
	return entries
}

func (s *Staged) isNew(token string) bool { return token == s.NewToken }

func (s *Staged) withoutToken(entry *state.Entry) *state.Entry {
	if entry == nil {
		return nil
	}
	next := *entry
	next.Claims = slices.Clone(entry.Claims)
	for at, c := range next.Claims {
		next.Claims[at].Tokens = slices.DeleteFunc(slices.Clone(c.Tokens), s.isNew)
	}
	return &next
}

// withOrigins is for an entry that a release which knows no log has written
// since. It takes only what a later run could not find out again.
func (s *Staged) withOrigins(now state.Entry, claims []state.Claim) *state.Entry {
	now.Claims = slices.Clone(now.Claims)
	for _, c := range claims {
		at := slices.IndexFunc(now.Claims, func(other state.Claim) bool {
			return other.Manager == c.Manager && other.Kind == c.Kind && other.Key == c.Key && other.Scope == c.Scope
		})
		switch {
		case !slices.ContainsFunc(c.Tokens, s.isNew):
		case at < 0:
			now.Claims = append(now.Claims, c)
		default:
			now.Claims[at].Origin = c.Origin
		}
	}
	return &now
}
