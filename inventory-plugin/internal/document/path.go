package document

import (
	"os"
	"path/filepath"
	"strings"
)

// SameFile reports whether two paths name one folder or file.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// IsDir reports whether a path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// InHome returns what a path that starts with ~/ stands for, and false for any other.
func InHome(path string) (string, bool) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), rest), true
	}
	return "", false
}
