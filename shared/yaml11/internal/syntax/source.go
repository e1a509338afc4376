// Package syntax parses YAML into go.yaml.in/yaml/v3 nodes, and leaves their
// meaning to its callers. It adds what that parser lacks: exact error
// positions, and the few constructs that only libyaml accepts.
package syntax

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxSize is the size in bytes of the largest input that is read.
const MaxSize = 64 << 20

// An Error is a fault at a position. Line and Column start at 1.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// A Source is the text of a file, and the way in which it was stored.
type Source struct {
	// Text is valid UTF-8 without a byte order mark.
	Text []byte

	bom   string
	order byteOrder // nil for UTF-8
}

// Decode reads UTF-8, or UTF-16 that starts with a byte order mark.
func Decode(data []byte) (Source, error) {
	switch {
	case len(data) > MaxSize:
		return Source{}, &Error{1, 1, fmt.Sprintf("the input is larger than the limit of %d MiB", MaxSize>>20)}
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return decodeUTF16(data, binary.LittleEndian)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return decodeUTF16(data, binary.BigEndian)
	}
	text := bytes.TrimPrefix(data, []byte("\uFEFF"))
	if utf8.Valid(text) {
		return Source{Text: text, bom: string(data[:len(data)-len(text)])}, nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			return Source{}, errorAtOffset(text, at, fmt.Sprintf("byte 0x%02X is not valid UTF-8; save the file as UTF-8", text[at]))
		}
		at += size
	}
}

func decodeUTF16(data []byte, order byteOrder) (Source, error) {
	text := make([]byte, 0, len(data)/2)
	for rest := data[2:]; len(rest) > 0; rest = rest[2:] {
		if len(rest) < 2 {
			return Source{}, errorAtOffset(text, len(text), "the UTF-16 text ends in half a character")
		}
		r := rune(order.Uint16(rest))
		if utf16.IsSurrogate(r) {
			var low rune
			if len(rest) >= 4 {
				rest = rest[2:]
				low = rune(order.Uint16(rest))
			}
			if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
				return Source{}, errorAtOffset(text, len(text), "the UTF-16 text has half a surrogate pair")
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return Source{Text: text, bom: string(data[:2]), order: order}, nil
}

// HasBOM reports whether the file started with a byte order mark.
func (s Source) HasBOM() bool { return s.bom != "" }

// Encode stores text in the way in which the source was stored.
func (s Source) Encode(text []byte) []byte {
	data := []byte(s.bom)
	if s.order == nil {
		return append(data, text...)
	}
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		data = s.order.AppendUint16(data, unit)
	}
	return data
}
