package testlab

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Systemd is a real user manager with a journal, in namespaces of its own.
// There it also answers in place of the system's manager, so no command of its
// lab can reach the machine's units.
type Systemd struct {
	// Units is the folder of unit files.
	Units string
	lab   *Lab
}

const systemdProgram = "/lib/systemd/systemd"

// bootScript is process 1 of the namespaces. It ends them when its input ends.
const bootScript = `
mount -t cgroup2 none /sys/fs/cgroup
for dir in /run /etc/systemd /var/log; do mount -t tmpfs -o mode=755 none $dir; done
mkdir -p /run/systemd/system /run/systemd/journal /run/user/0 /run/sshd
echo 0123456789abcdef0123456789abcdef >/run/machine-id
mount --bind /run/machine-id /etc/machine-id
if ! grep -q ^sshd: /etc/passwd; then
	{ cat /etc/passwd; echo 'sshd:*:65533:65533::/:/bin/false'; } >/run/passwd
	mount --bind /run/passwd /etc/passwd
fi
printf '[Journal]\nStorage=volatile\nReadKMsg=no\nAudit=\nForwardToWall=no\n' >/etc/systemd/journald.conf
/lib/systemd/systemd-journald &
until [ -S /run/systemd/journal/stdout ]; do kill -0 $!; sleep 0.02; done

# The journal tells a user's units by this path.
group=/sys/fs/cgroup/user.slice/user-0.slice/user@0.service
mkdir -p $group
export XDG_RUNTIME_DIR=/run/user/0
sh -c 'echo 0 >$0/cgroup.procs && exec /lib/systemd/systemd --user' $group &
until systemctl --user is-active --quiet default.target 2>/dev/null; do kill -0 $!; sleep 0.02; done
ln -s /run/user/0/systemd/private /run/systemd/private
echo ready
read -r _
`

// Systemd starts a manager that ends with the test. The lab's later commands,
// and so its SSHD, run in the manager's namespaces.
func (l *Lab) Systemd() *Systemd {
	l.T.Helper()
	if os.Geteuid() != 0 {
		l.T.Skip("needs root, to start systemd in private namespaces")
	}
	if !l.Exists(systemdProgram) {
		l.T.Skip("needs systemd, from the system's packages")
	}
	s := &Systemd{lab: l, Units: l.Home + "/.config/systemd/user"}
	s.Unit("default.target", "[Unit]\n")
	s.Unit("basic.target", "[Unit]\n")

	const enter = `echo 0 >"$0/cgroup.procs" && exec unshare --cgroup --mount --pid --fork --kill-child --mount-proc sh -ec "$1"`
	boot := l.Command("sh", "-c", enter, l.newCgroup(), bootScript)
	logFile := l.Write(l.Home+"/boot.log", "")
	input, err := boot.StdinPipe()
	must(l.T, err)
	ended := l.startLogged(boot, logFile)
	l.T.Cleanup(func() { _ = input.Close(); <-ended })
	if !l.awaitLog(boot, ended, logFile, "ready\n") {
		l.T.Fatalf("systemd did not start:\n%s", l.Read(logFile))
	}
	namespaces := "/proc/" + strconv.Itoa(boot.Process.Pid) + "/ns/"
	l.wrapper = []string{Tool(l.T, "nsenter"), "--mount=" + namespaces + "mnt", "--pid=" + namespaces + "pid_for_children", "--wdns=" + l.Dir}
	l.Setenv("XDG_RUNTIME_DIR", "/run/user/0")
	return s
}

// newCgroup makes an empty one, since a manager takes over that which it starts in.
func (l *Lab) newCgroup() string {
	l.T.Helper()
	mount := regexp.MustCompile(`(?m)^\S+ (\S+) cgroup2 rw`).FindStringSubmatch(l.Read("/proc/mounts"))
	own := regexp.MustCompile(`(?m)^0::(.*)`).FindStringSubmatch(l.Read("/proc/self/cgroup"))
	if mount == nil || own == nil {
		l.T.Skip("needs a writable cgroup2 mount, to start systemd")
	}
	group, err := os.MkdirTemp(filepath.Join(mount[1], own[1]), "ensure-test")
	must(l.T, err)
	l.T.Cleanup(func() {
		var groups []string
		_ = filepath.WalkDir(group, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				groups = append(groups, path)
			}
			return nil
		})
		for _, path := range slices.Backward(groups) {
			must(l.T, os.Remove(path))
		}
	})
	return group
}

// Unit writes a unit file, and returns its path.
func (s *Systemd) Unit(name, content string) string {
	s.lab.T.Helper()
	return s.lab.Write(filepath.Join(s.Units, name), content)
}

// Ctl runs systemctl, which must succeed, and returns what it printed.
func (s *Systemd) Ctl(args ...string) string {
	s.lab.T.Helper()
	return strings.TrimSpace(s.lab.MustRun("systemctl", append([]string{"--user"}, args...)...).Stdout)
}

// Show returns a property of a unit.
func (s *Systemd) Show(unit, property string) string {
	s.lab.T.Helper()
	return s.Ctl("show", "--value", "--property", property, unit)
}
