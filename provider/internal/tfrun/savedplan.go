package tfrun

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"io"
	"io/fs"
	"os"
	"regexp"
	"time"
)

// A SavedPlan is the plan file that a run applies.
type SavedPlan struct {
	// Encrypted says that OpenTofu encrypted it, so that only Written is known.
	Encrypted bool
	Written   time.Time
	changes   []byte
}

// SavedPlan returns nil unless the run applies a plan file.
func (r Run) SavedPlan() *SavedPlan {
	if r.Command() != "apply" {
		return nil
	}
	name := r.args[len(r.args)-1]
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		if isEncrypted(name) {
			return &SavedPlan{Encrypted: true, Written: info.ModTime()}
		}
		return nil // the value of a flag, such as -var-file
	}
	defer archive.Close()
	changes, _ := fs.ReadFile(archive, "tfplan") // Terraform has read the same, or would not have started us
	return &SavedPlan{Written: info.ModTime(), changes: changes}
}

func isEncrypted(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 64<<10)
	n, _ := io.ReadFull(file, head)
	return bytes.Contains(head[:n], []byte(`"encrypted_data"`))
}

// Private returns what resources stored under a key of their private state
// while this plan was made. Terraform keeps that in the file, but plans each
// resource again before applying it, and passes on only the second plan's.
func (p *SavedPlan) Private(key string) (values [][]byte) {
	entry := regexp.MustCompile(`"` + regexp.QuoteMeta(key) + `":"([A-Za-z0-9+/=]+)"`)
	for _, match := range entry.FindAllSubmatch(p.changes, -1) {
		if value, err := base64.StdEncoding.AppendDecode(nil, match[1]); err == nil {
			values = append(values, value)
		}
	}
	return values
}
