package rpc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/vmihailenco/msgpack/v5"
)

// maxBody is the size of the largest message.
const maxBody = 1 << 30

// The types of frame. None can occur in UTF-8, so stray text is never a frame.
const (
	callFrame byte = 0xf8 + iota
	replyFrame
	cancelFrame
	pingFrame
)

var errNoise = errors.New("something else wrote to the connection, such as a background job of a login script")

// A header stands before each body.
type header struct {
	Type   byte
	Method Method
	// ID is chosen by the caller.
	ID uint64
	// Parent is the receiver's own call that this call is made for, or 0.
	Parent uint64
	Size   uint32
}

func readFrame(r io.Reader) (h header, body []byte, err error) {
	if err := binary.Read(r, binary.BigEndian, &h); err != nil {
		return h, nil, err
	}
	if h.Type < callFrame || h.Type > pingFrame || h.Size > maxBody {
		return h, nil, errNoise
	}
	body = make([]byte, h.Size)
	_, err = io.ReadFull(r, body)
	return h, body, err
}

func writeFrame(w io.Writer, h header, body []byte) error {
	h.Size = uint32(len(body))
	if err := binary.Write(w, binary.BigEndian, h); err != nil {
		return err
	}
	_, err := w.Write(body)
	return err
}

// Marshal encodes a value as MessagePack under its JSON field names. Unlike
// JSON, that keeps strings that are not UTF-8.
func Marshal(value any) ([]byte, error) {
	var body bytes.Buffer
	encoder := msgpack.NewEncoder(&body)
	encoder.SetCustomStructTag("json")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	if body.Len() > maxBody {
		return nil, fmt.Errorf("a message of %d bytes is over the limit of 1 GB; give large content as a source", body.Len())
	}
	return body.Bytes(), nil
}

// Unmarshal reads what Marshal wrote. It refuses unknown fields, so that a peer
// of another build cannot silently drop an option.
func Unmarshal(body []byte, value any) error {
	decoder := msgpack.NewDecoder(bytes.NewReader(body))
	decoder.SetCustomStructTag("json")
	decoder.DisallowUnknownFields(true)
	if err := decoder.Decode(value); err != nil {
		return fmt.Errorf("cannot read a message; is ensure-module from the same release? %w", err)
	}
	return nil
}
