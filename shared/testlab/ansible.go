package testlab

import "path/filepath"

// UseCollection points the lab's Ansible at the built collection, and keeps
// its scratch files in the lab. Run it with `-i localhost, -c local`, or
// against an SSHD.
func (l *Lab) UseCollection() {
	l.T.Helper()
	Tool(l.T, "ansible-playbook")
	l.Setenv("ANSIBLE_COLLECTIONS_PATH", Built(l.T, "collections"))
	l.Setenv("ANSIBLE_REMOTE_TMP", filepath.Join(l.Home, "remote-tmp"))
	l.Setenv("ANSIBLE_PYTHON_INTERPRETER", Tool(l.T, "python3"))
	l.Setenv("ANSIBLE_GATHERING", "explicit")
}
