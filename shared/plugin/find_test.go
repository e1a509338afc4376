package plugin

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyConfiguredFoldersAreSearched(t *testing.T) {
	f, later := newFolder(t), newFolder(t)
	t.Chdir(f.dir)
	t.Setenv("PATH", f.dir)
	for _, path := range []string{"", ":", t.TempDir() + ":"} {
		t.Setenv(EnvPath, path)
		if program, err := NewSet().find("whole"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s=%s: got %q, %v", EnvPath, path, program, err)
		}
	}

	t.Setenv(EnvPath, f.dir+"/missing:"+f.dir+":"+later.dir)
	for want, set := range map[string]*Set{f.dir: NewSet(), later.dir: NewSet(later.dir, f.dir)} {
		want, err := filepath.EvalSymlinks(want)
		must(t, err)
		if program, err := set.find("whole"); err != nil || filepath.Dir(program) != want {
			t.Errorf("got %q, %v; want the one in %s", program, err, want)
		}
	}
}

func TestAMissingPluginIsExplained(t *testing.T) {
	f := newFolder(t)
	for name, want := range map[string]string{"hole": `did you mean "whole"?`, "x/../ensure-kind-whole": "no plugin can have that name"} {
		_, err := f.set().Editor(t.Context(), name)
		wantError(t, err, want)
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%v is not fs.ErrNotExist", err)
		}
	}
	must(t, os.Chmod(f.install("plain", ""), 0o644))
	_, err := f.set().Editor(t.Context(), "plain")
	wantError(t, err, "ensure-kind-plain is not an executable file")
}

func TestASetOfProgramsHoldsThoseAlone(t *testing.T) {
	f := newFolder(t)
	t.Setenv(EnvPath, f.dir)
	set := NewSetOfPrograms(map[string]string{"ensure-kind-renamed": f.dir + "/ensure-kind-whole"})
	defer set.Close()
	_, err := set.Editor(t.Context(), "renamed")
	must(t, err)
	if _, err := set.Editor(t.Context(), "whole"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestRootRefusesWhatOthersCanReplace(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	for name, expose := range map[string]func(f folder, program string) error{
		"group may write": func(_ folder, program string) error { return os.Chmod(program, 0o775) },
		"another owner":   func(_ folder, program string) error { return os.Chown(program, 12345, 0) },
		"open folder":     func(f folder, _ string) error { return os.Chmod(f.dir, 0o777) },
		"open parent":     func(f folder, _ string) error { return os.Chmod(filepath.Dir(f.dir), 0o777) },
		"link to an open folder": func(f folder, program string) error {
			open := f.dir + "/open"
			return errors.Join(os.Mkdir(open, 0o700), os.Chmod(open, 0o777), os.Rename(program, open+"/real"), os.Symlink(open+"/real", program))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			must(t, expose(f, f.dir+"/ensure-kind-whole"))
			_, err := f.set().Editor(t.Context(), "whole")
			wantError(t, err, "root does not run a program that other users could replace")
			if len(f.pids()) > 0 {
				t.Error("it ran")
			}
		})
	}
}
