// Package named remembers when a run last named each claim, changed or not.
//
// It is a file of its own, so that a run that changes nothing still writes no
// state file. The file is a header and then a slot for each claim: eight bytes
// of a digest, and the time in seconds. It is never synced, and may be deleted.
package named

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Suffix makes the file's path of the state file's.
const Suffix = ".named"

const (
	slotSize = 16
	pageSize = 4096
	// header is the digest in the first slot, whose time is when the file was begun.
	header = "ensure-1"
)

// An ID stands for a claim. The members of a tree have that of its root.
type ID string

// Of returns the ID of a claim on a path.
func Of(path string, c state.Claim) ID {
	if root := claim.RootOf(c); root != "" {
		path, c.Key = root, ""
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{path, c.Manager, c.Kind, c.Scope, c.Key}))
	return ID(sum[:len(header)])
}

func read(stateFile string) []byte {
	data, _ := fsys.ReadFile(stateFile+Suffix, 1<<30)
	if !bytes.HasPrefix(data, []byte(header)) {
		return nil
	}
	return data[:len(data)/slotSize*slotSize]
}

// Times returns a function that tells when a claim was last named. One that has
// not been since the file was begun gets that time, or now if there is no file.
func Times(stateFile string) func(ID) time.Time {
	times, data := map[ID]time.Time{header: time.Now()}, read(stateFile)
	for ; len(data) > 0; data = data[slotSize:] {
		times[ID(data[:len(header)])] = time.Unix(int64(binary.BigEndian.Uint64(data[len(header):])), 0)
	}
	return func(id ID) time.Time {
		if at, known := times[id]; known {
			return at
		}
		return times[header]
	}
}

// Note records that a run names these claims now. The caller holds the state file's lock.
func Note(stateFile string, ids []ID, live *state.File) error {
	now := binary.BigEndian.AppendUint64(nil, uint64(time.Now().Unix()))
	data, fresh := read(stateFile), map[ID]bool{}
	for _, id := range ids {
		fresh[id] = true
	}
	if len(data) == 0 {
		data = append([]byte(header), now...)
	}
	for at := slotSize; at < len(data); at += slotSize {
		if id := data[at : at+len(header)]; fresh[ID(id)] {
			copy(data[at+len(header):], now)
			delete(fresh, ID(id))
		}
	}
	size := len(data)
	for id := range fresh {
		data = append(append(data, id...), now...)
	}
	// The slots of claims that have gone are cleared each time the file grows by a page.
	if len(data)/pageSize > size/pageSize {
		data = onlyLive(data, live)
	}
	file, err := os.OpenFile(stateFile+Suffix, os.O_WRONLY|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && len(data) < size {
		err = file.Truncate(int64(len(data)))
	}
	return errors.Join(err, file.Close())
}

func onlyLive(data []byte, live *state.File) (kept []byte) {
	isLive := map[ID]bool{header: true}
	for entry := range live.Under("/") {
		for _, c := range entry.Claims {
			isLive[Of(entry.Path, c)] = true
		}
	}
	for slot := range slices.Chunk(data, slotSize) {
		if isLive[ID(slot[:len(header)])] {
			kept = append(kept, slot...)
		}
	}
	return kept
}
