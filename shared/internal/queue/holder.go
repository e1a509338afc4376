package queue

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
)

// A holder is a process that has a kernel lock.
type holder struct {
	pid       string
	exclusive bool
}

func (h holder) String() string {
	name, _ := os.ReadFile("/proc/" + h.pid + "/comm")
	return fmt.Sprintf("%s (pid %s)", cmp.Or(strings.TrimSpace(string(name)), "a process that has ended, or a child of it"), h.pid)
}

// holders returns a holder for each locked inode. Only Linux tells, and only of
// processes that this one can see.
func holders() map[string]holder {
	found := map[string]holder{}
	table, _ := os.ReadFile("/proc/locks")
	for line := range strings.Lines(string(table)) {
		// 1: FLOCK ADVISORY WRITE 4242 fe:00:1234 0 EOF
		if fields := strings.Fields(line); len(fields) > 5 && fields[1] == "FLOCK" {
			found[fields[5]] = holder{pid: fields[4], exclusive: fields[3] == "WRITE"}
		}
	}
	return found
}

func inodeOf(path string) string {
	info, _ := fsys.Lstat(path)
	return fmt.Sprintf("%02x:%02x:%d", unix.Major(info.Dev), unix.Minor(info.Dev), info.Inode)
}

func holderOf(path string) string {
	if h, found := holders()[inodeOf(path)]; found {
		return h.String()
	}
	return "another process"
}

func obstacle(holder, path string) string { return holder + " holds the kernel lock on " + path }

// Obstacle describes a kernel lock that a write in dirs would wait for, or
// returns "". It takes none itself.
func Obstacle(dirs []string) string {
	held := holders()
	if len(held) == 0 {
		return ""
	}
	written := map[string]bool{}
	for _, dir := range dirs {
		written[filepath.Clean(dir)] = true
	}
	for _, dir := range withAncestors(written) {
		if h, found := held[inodeOf(dir)]; found && (h.exclusive || written[dir]) {
			return obstacle(h.String(), dir)
		}
	}
	return ""
}
