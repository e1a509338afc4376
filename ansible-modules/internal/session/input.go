package session

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

// maxKept bounds the memory that holds modules' archives.
const maxKept = 32 << 20

var errAbandoned = errors.New("the request was abandoned")

// A store keeps the large part of each module's payload, which is the same for
// every task, so that it crosses the link once. It never forgets one.
type store struct {
	mu    sync.Mutex
	parts map[string][]byte
	size  int
}

func (s *store) keep(digest string, data []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.parts[digest] == nil && s.size+len(data) <= maxKept {
		s.parts[digest] = bytes.Clone(data)
		s.size += len(data)
	}
	return s.parts[digest] != nil
}

func (s *store) get(digest string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.parts[digest]
}

// An input is what follows a request.
type input struct {
	frames *bufio.Reader
	store  *store
	kept   atomic.Bool
}

// copyTo writes the input to w, up to its end. After a failed write it reads
// on, so that the controller is never left blocked.
func (in *input) copyTo(w io.Writer) error {
	var failure error
	var buffer []byte
	for {
		kind, body, err := readFrame(in.frames, buffer)
		buffer = body
		switch {
		case err != nil:
			return errAbandoned
		case kind == endFrame:
			return failure
		case kind == keepFrame && len(body) > sha256.Size:
			in.kept.Store(in.store.keep(string(body[:sha256.Size]), body[sha256.Size:]))
			body = body[sha256.Size:]
		case kind == keptFrame && in.store.get(string(body)) != nil:
			body = in.store.get(string(body))
		case kind != dataFrame:
			return fmt.Errorf("unexpected frame %q", kind)
		}
		if failure == nil {
			_, failure = w.Write(body)
		}
	}
}

// watch cancels a request when the controller closes its stream.
func (in *input) watch(cancel context.CancelFunc) {
	_, _ = in.frames.Discard(1)
	cancel()
}
