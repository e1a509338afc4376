package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
)

const logName = "runs.jsonl"

// LogPath returns where the log of a state file's history is.
func LogPath(stateFile string) string { return filepath.Join(stateFile+Suffix, logName) }

// A Log is the records that could be read, oldest first.
type Log struct {
	Records []Record
	path    string
	damaged []damagedLine
	// missedLast is as in Usage.
	missedLast bool
}

type damagedLine struct {
	text []byte
	// place counts the records above it.
	place int
}

// Read returns the log, which is empty if there is none.
func (s *Store) Read() (Log, error) {
	log := Log{path: s.path(logName), missedLast: s.MissedLast}
	data, err := fsys.ReadFile(log.path, 4*max(s.Limits.Size, defaults.Size))
	if errors.Is(err, fs.ErrNotExist) {
		return log, nil
	}
	for line := range bytes.Lines(data) {
		var r Record
		switch {
		case len(bytes.TrimSpace(line)) == 0:
		case json.Unmarshal(line, &r) != nil || r.Version != version || slices.ContainsFunc(r.Changes, hasRelativePath):
			log.damaged = append(log.damaged, damagedLine{line, len(log.Records)})
		default:
			for i := range r.Changes {
				r.Changes[i].After.Serial = len(log.Records)
			}
			log.Records = append(log.Records, r)
		}
	}
	return log, err
}

func hasRelativePath(c Change) bool { return !filepath.IsAbs(string(c.Path)) }

// Warnings says how much of the log is damaged, if any is.
func (l Log) Warnings() []string {
	if l.damaged == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s has damaged lines (%d), so some changes are missing from the history", l.path, len(l.damaged))}
}

// IsDamagedIn reports whether a damaged line shows that it belonged to a run.
func (l Log) IsDamagedIn(id string) bool {
	return slices.ContainsFunc(l.damaged, func(d damagedLine) bool { return bytes.Contains(d.text, []byte(strconv.Quote(id))) })
}

// MayMissAfter reports whether a write that the log does not show may have followed a run's last.
func (l Log) MayMissAfter(id string) bool {
	if l.missedLast || l.damaged == nil {
		return l.missedLast
	}
	below := l.Records[l.damaged[len(l.damaged)-1].place:]
	return !slices.ContainsFunc(below, func(r Record) bool { return r.Run == id })
}

// A Run is the records of one command, oldest first.
type Run []Record

// Runs returns the runs that changed something, by the time of their last write.
func (l Log) Runs() (runs []Run) {
	places := map[string]int{}
	for _, r := range slices.Backward(l.Records) {
		if _, seen := places[r.Run]; !seen {
			places[r.Run], runs = len(runs), append(runs, nil)
		}
		runs[places[r.Run]] = append(runs[places[r.Run]], r)
	}
	runs = slices.DeleteFunc(runs, func(run Run) bool { return run[0].Run == "" || !slices.ContainsFunc(run, Record.Changed) })
	for _, run := range runs {
		slices.Reverse(run)
	}
	slices.Reverse(runs)
	return runs
}

// Sides returns, for each path, how writes have left it, newest first.
func (l Log) Sides() map[string][]Side {
	sides := map[string][]Side{}
	for _, r := range slices.Backward(l.Records) {
		for _, c := range r.Changes {
			if c.After.Type != fsys.Missing {
				sides[string(c.Path)] = append(sides[string(c.Path)], c.After)
			}
		}
	}
	return sides
}

// An appended is a record on its way to the disk.
type appended struct {
	file *os.File
	// offset is where it starts.
	offset int64
	synced chan error
}

// append adds a record to the log. It is synced meanwhile, so that the wait for
// the disk falls together with that for the change itself.
func (s *Store) append(r Record) (*appended, error) {
	r.Version = version
	line := encode(r)
	if int64(len(line)) > s.Limits.Size/4 {
		r.Changes, r.Actions = nil, append(r.Actions, fmt.Sprintf("changed %d paths, too many to list", len(r.Changes)))
		line = encode(r)
	}
	if err := s.makeDirs(); err != nil {
		return nil, err
	}
	file, err := fsys.OpenLog(s.path(logName))
	if err != nil {
		return nil, err
	}
	before, _ := fsys.Lstat(file.Name())
	if _, err := file.Write(line); err != nil {
		return nil, errors.Join(err, file.Truncate(before.Size), file.Close())
	}
	s.Size += int64(len(line))
	if s.Oldest.IsZero() {
		s.Oldest = r.Time
	}
	a := &appended{file, before.Size, make(chan error, 1)}
	go func() {
		err := file.Sync()
		if before.Size == 0 {
			err = errors.Join(err, syncDir(s.dir))
		}
		a.synced <- err
	}()
	return a, nil
}

// finish waits until the record is durable.
func (a *appended) finish() error { return errors.Join(<-a.synced, a.file.Close()) }

// takeBack cuts the record off the log.
func (a *appended) takeBack() error { return errors.Join(a.file.Truncate(a.offset), a.finish()) }

// encode starts with a line end too, so that a line that was cut short spoils no other.
func encode(r Record) []byte {
	data, _ := json.Marshal(r) // plain strings cannot fail
	return append(append([]byte("\n"), data...), '\n')
}

// replaceLog leaves the old log or the new one, whole, and returns the new one's size.
func (s *Store) replaceLog(records []Record) (size int64, err error) {
	var data []byte
	for _, r := range records {
		if len(r.Changes)+len(r.Actions) > 0 {
			data = append(data, encode(r)...)
		}
	}
	file, err := os.OpenFile(s.path("runs.new"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return 0, errors.Join(err, os.Remove(file.Name()))
	}
	if err := os.Rename(file.Name(), s.path(logName)); err != nil {
		return 0, err
	}
	// A text that was removed for being secret must not come back.
	return int64(len(data)), errors.Join(syncDir(s.dir), syncDir(s.path("text")))
}

func syncDir(path string) error {
	dir, err := fsys.OpenDir(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
