package testlab

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// BecomeOrdinary gives the lab to the user nobody, and runs its later commands
// as that user, if the test runs as root.
func (l *Lab) BecomeOrdinary() {
	l.T.Helper()
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	l.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	must(l.T, filepath.WalkDir(filepath.Dir(l.Dir), func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, nobody, nobody)
	}))
}

// Share copies a program to where any user can run it, and returns its path.
func (l *Lab) Share(program string) string {
	l.T.Helper()
	shared := l.Write(filepath.Join(l.Dir, "..", "shared", filepath.Base(program)), l.Read(program))
	must(l.T, os.Chmod(shared, 0o755))
	return shared
}
