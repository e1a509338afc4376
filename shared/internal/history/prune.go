package history

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// pruneIfDue prunes if a limit has been passed: the age by a tenth, so that not
// every write pays for that.
func (s *Store) pruneIfDue(live *state.File) error {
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
	log, err := s.Read()
	if err != nil {
		return err
	}
	return s.prune(log.Records, live, forget)
}

func (s *Store) prune(records []Record, live *state.File, forget func(path string) bool) error {
	if err := s.makeDirs(); err != nil {
		return err
	}
	b := budget{room: s.Limits.Size * 3 / 4, sizes: s.textSizes(), kept: map[string]bool{}}
	if forget != nil {
		b.forget(records, forget)
	}
	isLast := b.keepLive(records, live)
	runs := b.keepRuns(records, time.Now().Add(-s.Limits.Age))

	s.Oldest = time.Time{}
	for i, r := range records {
		if !runs[r.Run] {
			records[i] = expired(r, isLast)
		} else if s.Oldest.IsZero() {
			s.Oldest = r.Time
		}
	}
	// The texts go first, to make room for the log.
	textSize, textErr := s.removeOtherTexts(b)
	logSize, logErr := s.replaceLog(records)
	s.Size = textSize + logSize
	return errors.Join(textErr, logErr, s.saveUsage())
}

// removeOtherTexts leaves those that a budget keeps, and returns their size.
func (s *Store) removeOtherTexts(b budget) (size int64, err error) {
	names, _ := fsys.Names(s.path("text"))
	for _, name := range names {
		if b.kept[name] {
			size += b.sizes[name]
		} else {
			err = errors.Join(err, os.RemoveAll(s.textPath(name)))
		}
	}
	return size, err
}

// textSizes leaves out the texts that are over the limit.
func (s *Store) textSizes() map[string]int64 {
	sizes := map[string]int64{}
	names, _ := fsys.Names(s.path("text"))
	for _, name := range names {
		if info, _ := fsys.Lstat(s.textPath(name)); info.Size <= s.Limits.FileSize {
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
			after := Side{Type: c.After.Type, Attrs: c.After.Attrs, Digest: c.After.Digest, Validated: c.After.Validated}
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
func (b *budget) forget(records []Record, isForgotten func(string) bool) {
	for i := range records {
		records[i].Changes = slices.DeleteFunc(records[i].Changes, func(c Change) bool {
			if !isForgotten(string(c.Path)) {
				return false
			}
			delete(b.sizes, c.Before.Digest)
			delete(b.sizes, c.After.Digest)
			return true
		})
	}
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
