package testlab

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// RunScripts runs the testscript files in dir with the named built programs on
// PATH, and their own HOME and ENSURE_STATE. Besides the standard commands,
// `exits CODE PROGRAM ARG...` runs a program and wants that exit code.
func RunScripts(t *testing.T, dir string, programs ...string) {
	t.Helper()
	path := searchPath(t)
	for _, program := range programs {
		path = filepath.Dir(Built(t, program)) + ":" + path
	}
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", path)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("ENSURE_STATE", filepath.Join(env.WorkDir, ".state", "state.json"))
			env.Setenv("CHECKPOINT_DISABLE", "1")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("%s exited %d, want %s", strings.Join(args[1:], " "), code, args[0])
	}
}
