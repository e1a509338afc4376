package tfrun

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"time"
)

// Notes are lines that the provider processes of one run pass to each other,
// since Terraform starts a process for each provider configuration. They are
// kept in Terraform's own working folder. Where that cannot be written, each
// process does without the others' notes. Notes is not safe for concurrent use.
type Notes struct {
	// read counts the bytes that Unread has returned.
	read    int64
	cleaned bool
}

func notesDir() string {
	return filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), "ensure-notes")
}

func notesFile() string { return filepath.Join(notesDir(), Current().ID()) }

// Add passes on a note, which holds no line end.
func (n *Notes) Add(note []byte) {
	// A test makes many plans in one run, and an earlier plan's notes would mislead a later one.
	if Current().Started.IsZero() || Current().Command() == "test" {
		return
	}
	if !n.cleaned {
		n.cleaned = true
		_ = os.Mkdir(notesDir(), 0o700) // a failure shows in the next step
		removeOldNotes()
	}
	file, err := os.OpenFile(notesFile(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	_, _ = file.Write(append(note, '\n'))
}

// removeOldNotes drops those of runs that have been silent since well before this one began.
func removeOldNotes() {
	entries, _ := os.ReadDir(notesDir())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && Current().Started.Sub(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(notesDir(), entry.Name()))
		}
	}
}

// Unread returns the notes that any process of the run has added since the last call.
func (n *Notes) Unread() (notes [][]byte) {
	file, err := os.Open(notesFile())
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, n.read, 1<<30))
	for line := range bytes.Lines(data) {
		if bytes.HasSuffix(line, []byte("\n")) { // else it is still being written
			notes, n.read = append(notes, line), n.read+int64(len(line))
		}
	}
	return notes
}
