package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
)

// Version is the format that this release writes, and the newest that it reads.
const Version = 1

var (
	// ErrMissing is wrapped when a state file that must exist does not.
	ErrMissing = errors.New("no state file")
	// ErrNotState is wrapped when a file holds something else altogether.
	ErrNotState = errors.New("it is not a state file of ensure")
	// ErrConflict is wrapped when a change would break another manager's claim.
	ErrConflict = errors.New("conflicting claim")
)

// A File is the content of a state file. The zero value is empty. Entries that
// go in or come out are shared, and must not be changed.
type File struct {
	// AppliedAt is when the entries last changed.
	AppliedAt time.Time
	records   []record // sorted by path
}

// A record keeps an entry's JSON, so that a long-lived process encodes only
// what changed.
type record struct {
	*Entry
	encoded []byte
}

func (r *record) encode() []byte {
	if r.encoded == nil {
		r.encoded, _ = json.Marshal(r.Entry) // plain strings cannot fail
	}
	return r.encoded
}

func byPath(a, b record) int { return strings.Compare(a.Path, b.Path) }

func (f *File) search(path string) (int, bool) {
	return slices.BinarySearchFunc(f.records, path, func(r record, path string) int { return strings.Compare(r.Path, path) })
}

// Get returns the entry of a path, or nil.
func (f *File) Get(path string) *Entry {
	if i, found := f.search(path); found {
		return f.records[i].Entry
	}
	return nil
}

// Under returns the entries at dir and below it, in order. "/" gives them all.
func (f *File) Under(dir string) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		if entry := f.Get(dir); entry != nil && dir != "/" && !yield(entry) {
			return
		}
		prefix := strings.TrimSuffix(dir, "/") + "/"
		i, _ := f.search(prefix)
		for i < len(f.records) && strings.HasPrefix(f.records[i].Path, prefix) && yield(f.records[i].Entry) {
			i++
		}
	}
}

// Update sets the entry of each path, or removes it if that is nil, and reports
// whether anything differs.
func (f *File) Update(entries map[string]*Entry) (changed bool) {
	var added []record
	removed := map[string]bool{}
	for path, entry := range entries {
		next := record{Entry: entry}
		switch i, found := f.search(path); {
		case found && entry == nil:
			removed[path] = true
		case found && !bytes.Equal(f.records[i].encode(), next.encode()):
			f.records[i], changed = next, true
		case !found && entry != nil:
			added = append(added, next)
		}
	}
	if len(removed) > 0 {
		f.records = slices.DeleteFunc(f.records, func(r record) bool { return removed[r.Path] })
	}
	if len(added) == 1 {
		i, _ := f.search(added[0].Path)
		f.records = slices.Insert(f.records, i, added[0])
	} else if added != nil {
		f.records = append(f.records, added...)
		slices.SortFunc(f.records, byPath)
	}
	return changed || len(removed) > 0 || added != nil
}

// With returns a copy that is updated with entries, or f itself if none differs.
func (f *File) With(entries map[string]*Entry) *File {
	if len(entries) == 0 {
		return f
	}
	next := &File{AppliedAt: f.AppliedAt, records: slices.Clone(f.records)}
	if !next.Update(entries) {
		return f
	}
	return next
}

const (
	resourcesOpen  = `"resources": [`
	entrySeparator = ",\n    "
	resourcesClose = "\n  ]\n}\n"
)

// Bytes returns the file as JSON, with an entry on each line.
func (f *File) Bytes() []byte {
	size := 128
	for i := range f.records {
		size += len(f.records[i].encode()) + len(entrySeparator)
	}
	data := fmt.Appendf(make([]byte, 0, size), "{\n  \"version\": %d,\n  \"applied_at\": %q,\n  %s",
		Version, f.AppliedAt.UTC().Format(time.RFC3339), resourcesOpen)
	for i, r := range f.records {
		if i == 0 {
			data = append(data, entrySeparator[1:]...)
		} else {
			data = append(data, entrySeparator...)
		}
		data = append(data, r.encoded...)
	}
	return append(data, resourcesClose...)
}
