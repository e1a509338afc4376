package systemd

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// FileNames returns the names that the unit's file may have: its own, and its template's.
func (u Unit) FileNames() []string {
	if prefix, _, isInstance := strings.Cut(u.ID, "@"); isInstance {
		return []string{u.ID, prefix + "@" + filepath.Ext(u.ID)}
	}
	return []string{u.ID}
}

// findNewFiles marks the units that have a new folder of drop-ins, or a new file
// that overrides theirs. The manager itself looks only at the files that it has read.
func (m Manager) findNewFiles(ctx context.Context, units []Unit) {
	text, _ := m.output(ctx, []string{"show", "--value", "--property=UnitPath"})
	dirs, _ := shlex.Split(text)
	for i, u := range units {
		if u.Load == "loaded" && (u.hasNewDropIn(dirs) || u.isOverridden(dirs)) {
			units[i].Outdated = true
		}
	}
}

func (u Unit) hasNewDropIn(dirs []string) bool {
	read, _ := shlex.Split(u.dropIns)
	isNew := func(entry os.DirEntry) bool {
		name := entry.Name()
		return entry.Type().IsRegular() && strings.HasSuffix(name, ".conf") && name[0] != '.' &&
			!slices.ContainsFunc(read, func(path string) bool { return filepath.Base(path) == name })
	}
	for _, dir := range dirs {
		for _, name := range u.FileNames() {
			if entries, _ := os.ReadDir(filepath.Join(dir, name+".d")); slices.ContainsFunc(entries, isNew) {
				return true
			}
		}
	}
	return false
}

func (u Unit) isOverridden(dirs []string) bool {
	read, err := os.Stat(u.fragment)
	if err != nil {
		return false
	}
	for _, dir := range dirs {
		if first, err := os.Stat(filepath.Join(dir, u.ID)); err == nil {
			return !os.SameFile(first, read)
		}
	}
	return false
}

// refreshFileStates asks the disk, since the manager keeps what it found at its
// last reload, and knows nothing of the links of a SysV script.
func (m Manager) refreshFileStates(ctx context.Context, units []Unit) {
	var native []*Unit
	for i := range units {
		switch u := &units[i]; {
		case u.File == "generated":
			m.askFileStates(ctx, u)
		case u.Load == "loaded" && u.File != "":
			native = append(native, u)
		}
	}
	if native != nil {
		m.askFileStates(ctx, native...)
	}
}

func (m Manager) askFileStates(ctx context.Context, units ...*Unit) {
	var names []string
	for _, u := range units {
		names = append(names, u.ID)
	}
	text, _ := m.output(ctx, []string{"is-enabled"}, names...) // it exits 1 if none is
	if states := strings.Fields(text); len(states) == len(units) {
		for i, u := range units {
			u.File = states[i]
		}
	}
}
