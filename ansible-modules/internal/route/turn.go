package route

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// editors read a file, and write it back changed.
var editors = []string{"ansible.builtin.lineinfile", "ansible.builtin.blockinfile", "ansible.builtin.replace"}

// maxWait keeps a task that hangs, in its validate perhaps, from holding up the others for good.
const maxWait = time.Minute

// takeTurn makes one user's edits follow each other, each with its recording, by
// whichever route. Many hosts may delegate one to the same file, and Python would
// lose their lines. The lock is on the user's private cache, and lasts until the exit.
func takeTurn(module string) {
	if !slices.Contains(editors, module) {
		return
	}
	program, _ := os.Executable()
	cache, err := syscall.Open(filepath.Dir(program), syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil || syscall.Flock(cache, syscall.LOCK_EX|syscall.LOCK_NB) == nil {
		return
	}
	granted := make(chan error, 1)
	go func() { granted <- syscall.Flock(cache, syscall.LOCK_EX) }()
	select {
	case <-granted:
	case <-time.After(maxWait):
	}
}
