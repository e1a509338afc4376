package testlab

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// startDir is read before any test can change the working directory.
var startDir, _ = os.Getwd()

// Root returns the root of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "environment.yml")); err == nil {
			return dir
		}
	}
	t.Fatalf("%s is not inside the checkout", startDir)
	return ""
}

// ToolsDir returns the folder that `make test` installs tools into.
func ToolsDir(t testing.TB) string {
	t.Helper()
	return cmp.Or(os.Getenv("ENSURE_TOOLS"), filepath.Join(Root(t), ".tools"))
}

func searchPath(t testing.TB) string {
	return filepath.Join(ToolsDir(t), "env", "bin") + ":" + os.Getenv("PATH") + ":/usr/sbin:/sbin"
}

// Tool returns the path of a real tool. Under -short it skips the test;
// otherwise a missing tool fails it. Only sudo skips it when missing, as that
// cannot be installed among the tools.
func Tool(t testing.TB, name string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("needs %s", name)
	}
	for _, dir := range filepath.SplitList(searchPath(t)) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	if name == "sudo" {
		t.Skip("needs sudo, from the system's packages")
	}
	t.Fatalf("%s is not installed; `make test` installs it", name)
	return ""
}

// Corpus returns a path in the corpus of real files, or skips the test.
func Corpus(t testing.TB, name string) string {
	t.Helper()
	corpus := os.Getenv("ENSURE_CORPUS")
	if corpus == "" {
		t.Skip("set ENSURE_CORPUS to the corpus of real files to run this test")
	}
	return filepath.Join(corpus, name)
}

var builds sync.Map // make target to a func() error that runs once

// Built returns the path of something that `make build` leaves in bin/: a
// program, "providers" or "collections". It builds it first, unless ENSURE_BIN
// names a finished build. Under -short it skips the test.
func Built(t testing.TB, name string) string {
	t.Helper()
	if bin := os.Getenv("ENSURE_BIN"); bin != "" {
		return filepath.Join(bin, name)
	}
	program, root, target := Tool(t, "make"), Root(t), "bin/"+name
	if name == "providers" || name == "collections" {
		target = name
	}
	build, _ := builds.LoadOrStore(target, sync.OnceValue(func() error {
		if out, err := exec.Command(program, "-C", root, target).CombinedOutput(); err != nil {
			return fmt.Errorf("make %s: %w\n%s", target, err, out)
		}
		return nil
	}))
	must(t, build.(func() error)())
	return filepath.Join(root, "bin", name)
}
