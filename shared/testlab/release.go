package testlab

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
)

// ReleaseCommit is the release whose programs and stored data must keep working.
const ReleaseCommit = "4b17ca0"

// ReleaseRoot returns a checkout of the release in which `make build` has run.
// It is built from the history once, and kept among the tools. Without that
// history, or under -short, it skips the test.
func ReleaseRoot(t testing.TB) string {
	t.Helper()
	if exec.Command(Tool(t, "git"), "-C", Root(t), "cat-file", "-e", ReleaseCommit+"^{commit}").Run() != nil {
		t.Skipf("needs commit %s of the history; in a shallow clone, run `git fetch --unshallow`", ReleaseCommit)
	}
	root := filepath.Join(ToolsDir(t), "cache", "release-"+ReleaseCommit)
	finished := filepath.Join(root, "bin", "finished")
	if _, err := os.Stat(finished); err == nil {
		return root
	}

	// Test packages run side by side, and only the first of them builds.
	must(t, os.MkdirAll(root, 0o755))
	folder, err := os.Open(root)
	must(t, err)
	defer folder.Close()
	must(t, syscall.Flock(int(folder.Fd()), syscall.LOCK_EX))
	const script = `[ ! -e "$4" ] || exit 0
		git archive "$1" | tar -x -C "$2"
		unset MAKEFLAGS VERSION FULL_PLATFORMS
		make -C "$2" build PLATFORMS="$3"
		touch "$4"`
	build := exec.Command("sh", "-ec", script, "sh", ReleaseCommit, root, runtime.GOOS+"_"+runtime.GOARCH, finished)
	build.Dir = Root(t)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the release: %v\n%s", err, out)
	}
	return root
}

// Released is like [Built], for the release.
func Released(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(ReleaseRoot(t), "bin", name)
}

// Release returns a lab in the same folders whose commands, provider and
// collection are those of the release.
func (l *Lab) Release() *Lab {
	l.T.Helper()
	ReleaseRoot(l.T)
	old := *l
	old.Env, old.product = slices.Clone(l.Env), Released
	return &old
}
