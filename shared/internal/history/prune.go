package history

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Close ends a write. It prunes if a limit has been passed: the age by a tenth,
// so that not every write pays for that.
func (s *Store) Close(live *state.File) error {
	isOld := !s.Oldest.IsZero() && time.Since(s.Oldest) > s.Limits.Age+s.Limits.Age/10
	if !s.isCounted || s.Size > s.Limits.Size || isOld {
		return s.Prune(live, nil)
	}
	return s.saveUsage()
}

// Prune brings the history well within its limits, and takes out all that it
// knows of the paths for which forget, if it is not nil, returns true.
//
// The text of live claims is kept first, and then whole runs, newest first.
func (s *Store) Prune(live *state.File, forget func(path string) bool) error {
	records, _, err := s.Records()
	if err = errors.Join(err, s.makeDirs()); err != nil {
		return err
	}
	b := budget{room: s.Limits.Size * 3 / 4, sizes: s.textSizes(), kept: map[string]bool{}}
	if forget != nil {
		records = b.forget(records, forget)
	}
	isLast := b.keepLive(records, live)
	runs := b.keepRuns(records, time.Now().Add(-s.Limits.Age))

	var log []byte
	s.Oldest = time.Time{}
	for _, r := range records {
		if !runs[r.Run] {
			r = expired(r, isLast)
		} else if s.Oldest.IsZero() {
			s.Oldest = r.Time
		}
		if r.Changes != nil || r.Actions != nil {
			log = append(log, encode(r)...)
		}
	}
	// The texts go first, to make room for the log.
	s.Size = int64(len(log))
	names, _ := fsys.Names(s.path("text"))
	for _, name := range names {
		if b.kept[name] {
			s.Size += b.sizes[name]
		} else {
			err = errors.Join(err, os.RemoveAll(s.path("text", name)))
		}
	}
	return errors.Join(err, s.replaceLog(log), s.saveUsage())
}

func (s *Store) replaceLog(log []byte) error {
	if err := os.WriteFile(s.path("runs.new"), log, 0o600); err != nil {
		return errors.Join(err, os.RemoveAll(s.path("runs.new")))
	}
	return os.Rename(s.path("runs.new"), s.path("runs.jsonl"))
}

// textSizes leaves out the texts that are over the limit.
func (s *Store) textSizes() map[string]int64 {
	sizes := map[string]int64{}
	names, _ := fsys.Names(s.path("text"))
	for _, name := range names {
		if info, _ := fsys.Lstat(s.path("text", name)); info.Size <= s.Limits.FileSize {
			sizes[name] = onDisk(info.Size)
		}
	}
	return sizes
}

// expired returns what must stay of a record whose run has gone.
func expired(r Record, isLast map[*Change]bool) Record {
	left := Record{Version: r.Version, Time: r.Time}
	for i, c := range r.Changes {
		if isLast[&r.Changes[i]] {
			after := Side{Type: c.After.Type, Attrs: c.After.Attrs, Digest: c.After.Digest}
			left.Changes = append(left.Changes, Change{Path: c.Path, After: after})
		}
	}
	return left
}

// A budget hands out the room of a history.
type budget struct {
	room int64
	// sizes holds the texts that can be kept, and kept those that are.
	sizes map[string]int64
	kept  map[string]bool
}

// take keeps some texts, and room for more bytes, if all of that fits.
func (b *budget) take(bytes int64, sums ...string) bool {
	sums = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(sums))), func(sum string) bool { return b.kept[sum] || b.sizes[sum] == 0 })
	for _, sum := range sums {
		bytes += b.sizes[sum]
	}
	if bytes > b.room {
		return false
	}
	b.room -= bytes
	for _, sum := range sums {
		b.kept[sum] = true
	}
	return true
}

// forget drops a path's texts even if another path has had the same.
func (b *budget) forget(records []Record, isForgotten func(string) bool) []Record {
	for i := range records {
		changes := slices.DeleteFunc(records[i].Changes, func(c Change) bool {
			if !isForgotten(string(c.Path)) {
				return false
			}
			delete(b.sizes, c.Before.Digest)
			delete(b.sizes, c.After.Digest)
			return true
		})
		records[i].Changes = append([]Change(nil), changes...)
	}
	return records
}

// keepLive keeps what drift and repair need, and returns the last change of each claimed path.
func (b *budget) keepLive(records []Record, live *state.File) (isLast map[*Change]bool) {
	const lineSize = 250
	isLast, seen := map[*Change]bool{}, map[string]bool{}
	for _, r := range slices.Backward(records) {
		for i, c := range r.Changes {
			entry := live.Get(string(c.Path))
			if entry == nil || seen[entry.Path] || c.After.Type == fsys.Missing {
				continue
			}
			sums := []string{c.After.Digest, entry.SHA256}
			for _, held := range entry.Claims {
				if claim.IsWhole(held) {
					sums = append(sums, held.Digest)
				}
			}
			seen[entry.Path], isLast[&r.Changes[i]] = true, b.take(lineSize, sums...)
		}
	}
	return isLast
}

// keepRuns returns the runs that stay. None is older than one that goes.
func (b *budget) keepRuns(records []Record, since time.Time) map[string]bool {
	byRun := map[string][]Record{}
	for _, r := range records {
		byRun[r.Run] = append(byRun[r.Run], r)
	}
	kept := map[string]bool{}
	for _, last := range slices.Backward(records) {
		if last.Run == "" || kept[last.Run] {
			continue
		}
		var bytes int64
		var sums []string
		for _, r := range byRun[last.Run] {
			bytes += int64(len(encode(r)))
			for _, c := range r.Changes {
				sums = append(sums, c.Before.Digest, c.After.Digest)
			}
		}
		if last.Time.Before(since) || !b.take(bytes, sums...) {
			break
		}
		kept[last.Run] = true
	}
	return kept
}

// dropTexts removes every text that some paths have had, and what their claims
// show of it. The log still says when they changed.
func (s *Store) dropTexts(paths map[string]bool) error {
	records, _, err := s.Records()
	var log []byte
	for _, r := range records {
		for i := range r.Changes {
			c := &r.Changes[i]
			if !paths[string(c.Path)] {
				continue
			}
			for _, side := range []*Side{&c.Before, &c.After} {
				if side.Digest != "" {
					err = errors.Join(err, os.RemoveAll(s.path("text", filepath.Base(side.Digest))))
				}
				for _, held := range side.Claims {
					delete(held.Options, claim.Label)
				}
			}
		}
		log = append(log, encode(r)...)
	}
	return errors.Join(err, s.replaceLog(log))
}
