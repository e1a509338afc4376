package warm

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func TestOnlyTheFirstPythonsStartUnaskedAndTheOldestMakesRoom(t *testing.T) {
	session := fmt.Sprint("test-", os.Getpid())
	Keep(session)
	var lifelines []*os.File
	for i := range maxPythons {
		line, err := askKeeper(session, key{byte(i)})
		if err != nil {
			t.Fatal(err)
		}
		defer line.Close()
		lifelines = append(lifelines, line)
	}
	if _, err := askKeeper(session, key{99}); err == nil {
		t.Fatal("surroundings that were seen once got a Python")
	}
	line, err := askKeeper(session, key{99})
	if err != nil {
		t.Fatal(err)
	}
	defer line.Close()
	if _, err := lifelines[0].Read(make([]byte, 1)); err != io.EOF {
		t.Errorf("the oldest lifeline gave %v", err)
	}
}

func TestOnlyWhatTheSessionStartedIsItsDescendant(t *testing.T) {
	child := exec.Command("sleep", "60")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = child.Process.Kill(), child.Wait() })
	for pid, want := range map[int]bool{child.Process.Pid: true, os.Getppid(): false, 0: false, 1 << 30: false} {
		if got := isDescendant(pid); got != want {
			t.Errorf("process %d: %v", pid, got)
		}
	}
}

func TestSurroundingsThatDifferHaveOtherKeys(t *testing.T) {
	job := Job{Python: []string{"python3"}}
	current := func() key {
		lasting, _ := splitEnvironment()
		k, err := job.key(lasting)
		if err != nil {
			t.Fatal(err)
		}
		return k
	}
	last := current()
	t.Setenv("SUDO_COMMAND", "another")
	t.Setenv("SSH_TTY", "/dev/pts/99")
	if current() != last {
		t.Error("what differs for every command changed the key")
	}
	for name, change := range map[string]func(){
		"environment": func() { t.Setenv("TZ", "EST5") },
		"directory":   func() { t.Chdir(t.TempDir()) },
		"umask":       func() { old := syscall.Umask(0o017); t.Cleanup(func() { syscall.Umask(old) }) },
		"open files":  func() { job.OpenFiles = "99" },
		"session":     func() { job.Session = "another" },
	} {
		change()
		if current() == last {
			t.Errorf("the %s is not in the key", name)
		}
		last = current()
	}
}
