package command_test

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestScripts(t *testing.T) { testlab.RunScripts(t, "testdata", "ensure") }

// slow runs until the file "go" appears, or its folder is gone.
var slow = []string{"command", "slow", "--creates", "done", "--shell", "echo ran >>runs; until [ -e go ] || [ ! -e runs ]; do sleep 0.05; done; touch done"}

func startSlow(t *testing.T) (*testlab.Lab, *exec.Cmd) {
	t.Parallel()
	lab := testlab.New(t)
	first := lab.Command("ensure", slow...)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); !lab.Exists("runs") && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	return lab, first
}

func wantOneRun(lab *testlab.Lab) {
	lab.T.Helper()
	if out := lab.Run("ensure", append(slow, "--queue-timeout", "100ms")...); out.Code != 2 || !strings.Contains(out.Stderr, "another run of it has not ended") {
		lab.T.Errorf("a second run did not wait, and exited %d:\n%s", out.Code, out)
	}
	lab.Write("go", "")
	if out := lab.MustRun("ensure", slow...); out.Stdout != "unchanged\n" || lab.Read("runs") != "ran\n" {
		lab.T.Errorf("the command ran twice:\n%s", out)
	}
}

func TestALongCommandHoldsUpOnlyItsOwnName(t *testing.T) {
	lab, first := startSlow(t)
	lab.MustRun("ensure", "line", "conf", "a")
	lab.MustRun("ensure", "command", "other", "--triggers", "1", "true")
	wantOneRun(lab)
	if err := first.Wait(); err != nil {
		t.Error(err)
	}
}

func TestACommandKeepsItsNameWhenEnsureIsKilled(t *testing.T) {
	lab, first := startSlow(t)
	_ = first.Process.Kill()
	_ = first.Wait()
	wantOneRun(lab)
}

func TestTheReleaseSharesAStateFileWithCommands(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.Write("site.yml", "resources: [{kind: dir, path: a}, {kind: command, name: once, argv: [true], triggers: 1}]")
	lab.MustRun("ensure", "apply", "site.yml")
	lab.Release().MustRun("ensure", "dir", "b")
	lab.Release().MustRun("ensure", "drift")
	lab.MustRun("ensure", "apply", "site.yml", "--check")
}
