package route

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Locate returns this program's path, if no other user can make that lead to
// another file. Tasks then start it by that path, without the launcher's checks.
func Locate() (string, error) {
	dir, err := syscall.Getwd() // the launcher starts it in the cache
	if err != nil {
		return "", err
	}
	for path := dir; ; path = filepath.Dir(path) {
		info, err := os.Lstat(path)
		if err != nil {
			return "", err
		}
		owner := int(info.Sys().(*syscall.Stat_t).Uid)
		shared := info.Mode()&0o022 != 0 && info.Mode()&fs.ModeSticky == 0
		if shared || owner != 0 && owner != os.Geteuid() {
			return "", fmt.Errorf("another user can rename what is in %s, which holds the cache", path)
		}
		if path == "/" {
			return filepath.Join(dir, filepath.Base(os.Args[0])), nil
		}
	}
}
