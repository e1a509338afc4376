package testlab

import (
	"os"
	"path/filepath"
	"testing"
)

// UseCollection points the lab's Ansible at the built collection, and keeps
// its scratch files in the lab. Run it with `-i localhost, -c local`, or
// against an SSHD.
func (l *Lab) UseCollection() {
	l.T.Helper()
	Tool(l.T, "ansible-playbook")
	l.Setenv("ANSIBLE_COLLECTIONS_PATH", l.product(l.T, "collections"))
	l.Setenv("ANSIBLE_REMOTE_TMP", filepath.Join(l.Home, "remote-tmp"))
	l.Setenv("ANSIBLE_PYTHON_INTERPRETER", Tool(l.T, "python3"))
	l.Setenv("ANSIBLE_GATHERING", "explicit")
}

// UseSSHD makes the lab's Ansible reach every host through s, with pipelining
// and a persistent connection.
func (l *Lab) UseSSHD(s *SSHD) {
	l.Setenv("ANSIBLE_SSH_COMMON_ARGS", "-F "+s.Config)
	l.Setenv("ANSIBLE_SSH_CONTROL_PATH_DIR", s.Sockets)
	l.Setenv("ANSIBLE_PIPELINING", "true")
	if os.Geteuid() != 0 { // such an sshd cannot always give a terminal to its group
		l.Setenv("ANSIBLE_SSH_USETTY", "false")
	}
}

// Cores are the series of ansible-core that are tested, oldest first. The last is that of Tool.
var Cores = []string{"2.16", "2.17", "2.19", "2.20"}

// Ansible returns the path of a program, such as ansible-playbook, from one of Cores.
func Ansible(t testing.TB, series, program string) string {
	t.Helper()
	if newest := Tool(t, program); series == Cores[len(Cores)-1] {
		return newest
	}
	path := filepath.Join(ToolsDir(t), "ansible-"+series, "bin", program)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("ansible-core %s is not installed; `make test` installs it: %v", series, err)
	}
	return path
}
