// Package syntax parses YAML into go.yaml.in/yaml/v3 nodes, and leaves their
// meaning to its callers. It adds what that parser lacks: exact error
// positions, and the few constructs that only libyaml accepts.
package syntax

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// MaxSize is the size in bytes of the largest input that is read.
const MaxSize = 64 << 20

// An Error is a fault at a position. Line and Column start at 1.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// A Source is the text of a file, and the way in which it was stored.
type Source struct {
	// Text is valid UTF-8 without a byte order mark.
	Text []byte

	stored []byte
}

// Decode reads UTF-8, or UTF-16 that starts with a byte order mark.
func Decode(data []byte) (Source, error) {
	if len(data) > MaxSize {
		return Source{}, &Error{1, 1, fmt.Sprintf("the input is larger than the limit of %d MiB", MaxSize>>20)}
	}
	s := Source{Text: input.Text(data), stored: data}
	for at := 0; at < len(s.Text); {
		r, size := utf8.DecodeRune(s.Text[at:])
		if r == utf8.RuneError && size == 1 {
			return Source{}, errorAtOffset(s.Text, at, fmt.Sprintf("byte 0x%02X is not valid UTF-8; save the file as UTF-8", s.Text[at]))
		}
		at += size
	}
	if at := bytes.Index(s.Text, []byte("\ufffd")); at >= 0 && s.encoding() == nil {
		return Source{}, errorAtOffset(s.Text, at, "the UTF-16 text has half a character")
	}
	return s, nil
}

// HasBOM reports whether the file started with a byte order mark.
func (s Source) HasBOM() bool { return !bytes.Equal(s.Text, s.stored) }

// Encode stores text, which is valid UTF-8, in the way in which the source was stored.
func (s Source) Encode(text []byte) []byte {
	data, _ := s.encoding().NewEncoder().Bytes(text) // Each of them can store any text.
	return data
}

// encoding returns the one that gives the stored bytes back, or nil.
func (s Source) encoding() encoding.Encoding {
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if data, _ := e.NewEncoder().Bytes(s.Text); bytes.Equal(data, s.stored) {
			return e
		}
	}
	return nil
}
