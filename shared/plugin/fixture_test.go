package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// TestMain lets the test binary stand in for a plugin, and for a host.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "as-plugin":
		Serve(whole{})
	case "as-host":
		editor, err := NewSet().Editor(context.Background(), "whole")
		if err == nil {
			_, err = editor.Set(nil, nil, os.Getenv("VALUE"))
		}
		if err != nil {
			fmt.Println(err)
		}
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// whole takes a whole file for its one setting. Some values make it misbehave.
type whole struct{}

func (whole) Locate(options map[string]any, _ bool) (kind.Setting, error) {
	if value, ok := options["value"].(string); ok {
		return kind.Setting{Key: "all", Value: value}, nil
	}
	return kind.Setting{Key: "echo", Address: kind.Address{"options": fmt.Sprintf("%#v", options), "env": strings.Join(os.Environ(), " ")}}, nil
}

func (whole) Get(content []byte, _ kind.Address) (string, bool, error) {
	return string(content), len(content) > 0, nil
}

func (whole) Set(content []byte, at kind.Address, value string) ([]byte, error) {
	switch value {
	case "refuse":
		return nil, errors.New("line 3: refused")
	case "crash":
		println("a secret")
		os.Exit(7)
	case "hang":
		_ = os.WriteFile(filepath.Join(os.Getenv("HOME"), "hanging"), nil, 0o600)
		time.Sleep(time.Hour)
	case "panic":
		panic("a secret")
	case "overrun":
		_ = content[len(at)+99]
	case "garble":
		return []byte("other"), nil
	case "chatter":
		fmt.Println("chatter")
		fmt.Fprintln(os.Stderr, "chatter")
		println("chatter")
	}
	return []byte(value), nil
}

func (whole) Remove(content []byte, _ kind.Address) ([]byte, error) {
	if string(content) == "stubborn" {
		return content, nil
	}
	return nil, nil
}

// A folder holds the plugin "whole", which notes its process IDs in "pids".
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder {
	self, err := os.Executable()
	must(t, err)
	f := folder{t, t.TempDir()}
	must(t, os.Chmod(f.dir, 0o700))
	f.install("whole", fmt.Sprintf("HOME='%s' exec '%s' as-plugin", f.dir, self))
	return f
}

// install writes a plugin that first starts a child of its own.
func (f folder) install(name, script string) string {
	path := filepath.Join(f.dir, programPrefix+name)
	must(f.T, os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nsleep 600 &\necho $$ $! >>'%s/pids'\n%s\n", f.dir, script), 0o755))
	return path
}

func (f folder) set() *Set {
	set := NewSet(f.dir)
	f.Cleanup(set.Close)
	return set
}

func (f folder) editor(set *Set) kind.Editor {
	editor, err := set.Editor(f.Context(), "whole")
	must(f.T, err)
	return editor
}

func (f folder) pids() []string {
	data, _ := os.ReadFile(filepath.Join(f.dir, "pids"))
	return strings.Fields(string(data))
}

func (f folder) awaitHang() {
	eventually(f.T, "the plugin hangs", func() bool {
		_, err := os.Stat(filepath.Join(f.dir, "hanging"))
		return err == nil
	})
}

func (f folder) wantNoProcess() {
	f.Helper()
	if len(f.pids()) == 0 {
		f.Fatal("no plugin was started")
	}
	for _, pid := range f.pids() {
		eventually(f.T, "process "+pid+" is gone", func() bool { return !isRunning(pid) })
	}
}

// isRunning is false for a zombie, which a container's first process may never reap.
func isRunning(pid string) bool {
	if _, err := os.Stat("/proc/self"); err != nil {
		return exec.Command("kill", "-0", pid).Run() == nil
	}
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v, want an error with %q and no secret", err, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
