package route

import (
	"bytes"
	"os"
	"time"

	"golang.org/x/term"
)

// A capture holds what a module prints, so that warnings can be added to its result.
type capture struct {
	reader, writer *os.File
	text           bytes.Buffer
	done           chan struct{}
}

func newCapture() (*capture, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c := &capture{reader: reader, writer: writer, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		_, _ = c.text.ReadFrom(reader)
	}()
	return c, nil
}

// finish is called when the module has ended. Like sshd, it waits for a
// background job that holds the output, unless that would have been a terminal.
func (c *capture) finish() []byte {
	_ = c.writer.Close()
	if term.IsTerminal(1) {
		_ = c.reader.SetReadDeadline(time.Now().Add(5 * time.Second))
	}
	<-c.done
	return c.text.Bytes()
}
