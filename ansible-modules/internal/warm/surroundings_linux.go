package warm

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// splitEnvironment sets apart the variables that differ for every command, and
// that no Python reads when it starts.
func splitEnvironment() (lasting []string, passing map[string]string) {
	passing = map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		isTerminal := strings.HasSuffix(name, "TTY") && strings.HasPrefix(value, "/dev/")
		if name == "SUDO_COMMAND" || isTerminal {
			passing[name] = value
		} else {
			lasting = append(lasting, entry)
		}
	}
	return lasting, passing
}

// inherited are the lines of /proc/self/status that a child takes from its parent.
var inherited = []string{"Umask", "Uid", "Gid", "Groups", "Cap", "NoNewPrivs", "Seccomp", "Cpus_allowed", "Mems_allowed"}

// key digests all that a cold Python would inherit from this process. A task
// only ever gets a fork of a Python that inherited the same, so nothing needs
// to be put back between tasks.
func (j Job) key(environment []string) (key, error) {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %q %t %q %q\n", j.Session, j.Python, j.Builtin, j.OpenFiles, slices.Sorted(slices.Values(environment)))

	// A task may have put another Python of the same name earlier in PATH.
	python, _ := exec.LookPath(j.Python[len(j.Python)-1])
	fmt.Fprintln(digest, python)

	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return key{}, err
	}
	for line := range strings.Lines(string(status)) {
		if slices.ContainsFunc(inherited, func(name string) bool { return strings.HasPrefix(line, name) }) {
			fmt.Fprint(digest, line)
		}
	}
	for _, name := range []string{"limits", "cgroup", "attr/current", "attr/exec", "loginuid", "oom_score_adj", "personality"} {
		text, _ := os.ReadFile("/proc/self/" + name) // not every kernel has each
		fmt.Fprintf(digest, "%q\n", text)
	}
	for _, name := range []string{"cwd", "root", "ns/mnt", "ns/pid", "ns/user", "ns/uts", "ns/ipc"} {
		var info unix.Stat_t
		_ = unix.Stat("/proc/self/"+name, &info)
		fmt.Fprintln(digest, info.Dev, info.Ino)
	}
	priority, _ := unix.Getpriority(unix.PRIO_PROCESS, 0)
	keyring, _ := unix.KeyctlGetKeyringID(unix.KEY_SPEC_SESSION_KEYRING, false)
	fmt.Fprintln(digest, priority, keyring)
	return key(digest.Sum(nil)), nil
}
