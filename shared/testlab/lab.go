// Package testlab runs the built product and the real tools around it in a
// scratch folder. It serves this repository's tests, and its API may change in
// any release.
package testlab

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// A Lab is a scratch folder, and an environment that points only into it.
type Lab struct {
	T testing.TB
	// Dir is the working directory of commands. It has no symlink in its path.
	Dir   string
	Home  string
	State string
	// Env is the whole environment of commands. A later entry wins.
	Env []string

	user    *syscall.Credential
	wrapper []string                               // comes before every command
	product func(t testing.TB, name string) string // Built or Released
}

// New returns a lab that is removed when the test ends.
func New(t testing.TB) *Lab {
	t.Helper()
	// Unlike t.TempDir, this path is short enough to hold Unix sockets.
	root, err := os.MkdirTemp("", "lab")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	root, err = filepath.EvalSymlinks(root)
	must(t, err)
	must(t, os.Chmod(root, 0o755))

	l := &Lab{T: t, Dir: root + "/work", Home: root + "/home", State: root + "/state/state.json", product: Built}
	for _, dir := range []string{l.Dir, l.Home, root + "/tmp"} {
		must(t, os.Mkdir(dir, 0o755))
	}
	l.Env = []string{
		"PATH=" + searchPath(t), "HOME=" + l.Home, "TMPDIR=" + root + "/tmp", "ENSURE_STATE=" + l.State,
		"LC_ALL=C.UTF-8", "CHECKPOINT_DISABLE=1", "ANSIBLE_NOCOLOR=1",
	}
	return l
}

// Setenv sets a variable for the lab's later commands.
func (l *Lab) Setenv(name, value string) { l.Env = append(l.Env, name+"="+value) }

// Path returns name itself if it is absolute, else its path under Dir.
func (l *Lab) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(l.Dir, name)
}

// Write makes a file and its parents, and returns its path.
func (l *Lab) Write(name, content string) string {
	l.T.Helper()
	path := l.Path(name)
	must(l.T, os.MkdirAll(filepath.Dir(path), 0o755))
	must(l.T, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// Read returns the content of a file that must exist.
func (l *Lab) Read(name string) string {
	l.T.Helper()
	data, err := os.ReadFile(l.Path(name))
	must(l.T, err)
	return string(data)
}

// Exists reports whether anything, even a dangling symlink, has this name.
func (l *Lab) Exists(name string) bool {
	_, err := os.Lstat(l.Path(name))
	return err == nil
}

// Copy copies a file or folder of this repository to name in the lab.
func (l *Lab) Copy(repoPath, name string) {
	l.T.Helper()
	source := filepath.Join(Root(l.T), repoPath)
	if info, err := os.Stat(source); err == nil && !info.IsDir() {
		l.Write(name, l.Read(source))
		return
	}
	must(l.T, os.CopyFS(l.Path(name), os.DirFS(source)))
}

// Command prepares a program: one of the product's, a tool, or a path.
func (l *Lab) Command(program string, args ...string) *exec.Cmd {
	l.T.Helper()
	switch program {
	case "ensure", "ensure-inventory", "ensure-module", "ensure-module-full":
		program = l.product(l.T, program)
	default:
		if !strings.Contains(program, "/") {
			program = Tool(l.T, program)
		}
	}
	argv := slices.Concat(l.wrapper, []string{program}, args)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = l.Dir, slices.Clip(l.Env)
	if l.user != nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: l.user}
	}
	return cmd
}

// Output is what a command printed, and its exit code.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// String returns both streams.
func (o Output) String() string { return o.Stdout + o.Stderr }

// Run runs a program to its end, whatever its exit code.
func (l *Lab) Run(program string, args ...string) Output {
	l.T.Helper()
	return l.Capture(l.Command(program, args...))
}

// MustRun runs a program and ends the test unless it exits 0.
func (l *Lab) MustRun(program string, args ...string) Output {
	l.T.Helper()
	out := l.Run(program, args...)
	if out.Code != 0 {
		l.T.Fatalf("%s %s: exit %d\n%s", program, strings.Join(args, " "), out.Code, out)
	}
	return out
}

// Capture runs a prepared command to its end.
func (l *Lab) Capture(cmd *exec.Cmd) Output {
	l.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(l.T, err)
	}
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
