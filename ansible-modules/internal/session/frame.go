// Package session carries Ansible's commands and files to a host over one SSH
// channel. Relay runs on the controller, and Serve on the host. The other end
// of each request is the collection's plugin_utils/request.py.
package session

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/yamux"
)

// A frame is a type, a 32-bit size and a body. A request is a requestFrame and
// then its input; the answer is output and then a resultFrame.
const (
	requestFrame = 'R'
	dataFrame    = 'D'
	// keepFrame is a digest and data, for which a later keptFrame with that digest stands.
	keepFrame = 'K'
	keptFrame = 'k'
	endFrame  = 'E'

	stdoutFrame = '1'
	stderrFrame = '2'
	resultFrame = 'Z'

	maxFrame = 1 << 20
	// greeting is the line after which the channel carries streams.
	greeting = "ensure-session"
)

type request struct {
	// Action is run, put, fetch, switch, or one of scratchActions.
	Action   string `json:"action"`
	Command  string `json:"command"`
	Terminal bool   `json:"terminal"`
	// Early says that the command does nothing until it has input, so it may be started before it is asked for.
	Early bool `json:"early"`
	// Continues says that the task is likely to send another command at once.
	Continues bool `json:"continues"`
	// Fork numbers the run's processes, of which each task has one for each host. It is 0 if that is unknown.
	Fork int `json:"fork"`
	// TerminalType is the controller's TERM.
	TerminalType string `json:"terminal_type"`
	// User is who a task runs as. It is nil for Ansible's own housekeeping.
	User  *string  `json:"user"`
	Path  string   `json:"path"`
	Paths []string `json:"paths"`
	Mode  uint32   `json:"mode"`
}

type result struct {
	Code int `json:"code"`
	// Error says why the request was not carried out. No command has then run.
	Error string `json:"error"`
	// Kept confirms a keepFrame.
	Kept bool `json:"kept"`
}

// readFrame puts the body in buffer, if that has room.
func readFrame(r *bufio.Reader, buffer []byte) (kind byte, body []byte, err error) {
	var header [5]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, nil, err
	}
	size := binary.BigEndian.Uint32(header[1:])
	if size > maxFrame {
		return 0, nil, fmt.Errorf("a frame of %d bytes is over the limit of %d", size, maxFrame)
	}
	body = slices.Grow(buffer[:0], int(size))[:size]
	_, err = io.ReadFull(r, body)
	return header[0], body, err
}

// An answer writes whole frames, from any goroutine.
type answer struct {
	mu     sync.Mutex
	stream io.Writer
}

func (a *answer) send(kind byte, body []byte) error {
	frame := binary.BigEndian.AppendUint32([]byte{kind}, uint32(len(body)))
	a.mu.Lock()
	defer a.mu.Unlock()
	_, err := a.stream.Write(append(frame, body...))
	return err
}

func (a *answer) finish(r result) {
	body, _ := json.Marshal(r)
	_ = a.send(resultFrame, body)
}

// An output is one of an answer's two streams.
type output struct {
	*answer
	kind byte
}

func (o output) Write(data []byte) (int, error) {
	if err := o.send(o.kind, data); err != nil {
		return 0, err
	}
	return len(data), nil
}

// A link is the two halves of the SSH channel.
type link struct {
	io.Reader
	io.WriteCloser
}

// streams says how the channel is shared. Each request has a window of its
// own, which bounds its memory and keeps it from holding up the others.
func streams() *yamux.Config {
	config := yamux.DefaultConfig()
	config.LogOutput = io.Discard
	config.MaxStreamWindowSize = 4 << 20
	// Either side gives up on a peer that has not answered its keep-alive for this long.
	config.ConnectionWriteTimeout = 10 * time.Minute
	config.StreamOpenTimeout = 0
	return config
}
