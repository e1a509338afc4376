package hostcmd_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestOldAndNewBuildsLoseNoLineOfEachOther(t *testing.T) {
	for name, stateOf := range map[string]func(i int) string{
		"one state file":          func(int) string { return "../state/state.json" },
		"a state file for each":   func(i int) string { return fmt.Sprintf("../state%d/state.json", i%2) },
		"a state file below both": func(int) string { return "new/dir/state/state.json" },
	} {
		t.Run(name, func(t *testing.T) {
			lab := testlab.New(t)
			builds := []*testlab.Lab{lab, lab.Release()}
			var writers []*exec.Cmd
			for i := range 40 {
				writer := builds[i%2].Command("ensure", "line", "new/dir/f", fmt.Sprintf("key%d yes", i), "--state-file", stateOf(i))
				writer.Stderr = &strings.Builder{}
				writers = append(writers, writer)
			}
			for _, writer := range writers {
				if err := writer.Start(); err != nil {
					t.Fatal(err)
				}
			}
			for _, writer := range writers {
				if err := writer.Wait(); err != nil {
					t.Error(err, writer.Stderr)
				}
			}
			recorded := lab.Read(stateOf(0)) + lab.Read(stateOf(1))
			for i := range writers {
				if !strings.Contains(lab.Read("new/dir/f"), fmt.Sprintf("key%d yes\n", i)) || !strings.Contains(recorded, fmt.Sprintf(`"key%d"`, i)) {
					t.Errorf("the line or claim of writer %d is lost", i)
				}
			}
		})
	}
}

// wantNotice runs ensure until it says why it waits, and then to its end.
func wantNotice(t *testing.T, lab *testlab.Lab, words string, letGo func() error, args ...string) {
	t.Helper()
	cmd := lab.Command("ensure", args...)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	said, _ := bufio.NewReader(stderr).ReadString('\n')
	if !strings.HasPrefix(said, "waiting: ") || !strings.Contains(said, words) {
		t.Errorf("%v says %q, want a notice with %q", args, said, words)
	}
	_ = letGo()
	if err := cmd.Wait(); err != nil {
		t.Errorf("%v: %v", args, err)
	}
}

func holdDir(t *testing.T, path string) *os.File {
	t.Helper()
	dir, err := os.Open(path)
	if err == nil {
		err = syscall.Flock(int(dir.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAWaitIsAnnounced(t *testing.T) {
	lab := testlab.New(t)
	wantNotice(t, lab, "holds the kernel lock on "+lab.Dir, holdDir(t, lab.Dir).Close, "line", "f", "x")

	holder := start(t, lab, "lock", "run", "--", "sleep", "60")
	await(t, lab, lab.State+".lock")
	wantNotice(t, lab, "is held by sleep", func() error { return holder.Process.Signal(syscall.SIGTERM) }, "dir", "d", "--lock-timeout", "1m")
}

func TestAWaitIsAnnouncedOverSSH(t *testing.T) {
	lab := testlab.New(t)
	server := lab.SSHD()
	wantNotice(t, lab, "holds the kernel lock on "+server.Home, holdDir(t, server.Home).Close, "line", "~/f", "x", "--ssh", "target", "--ssh-config", server.Config)
}
