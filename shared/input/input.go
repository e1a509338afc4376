// Package input reads what users hand to a command: never more than a limit,
// and as UTF-8 however their editor saved it.
package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is the cause of the error for an input that is over its limit.
var ErrTooLarge = errors.New("larger than the limit")

// Text returns data without its byte order mark, and as UTF-8 if the mark is
// that of UTF-16. All other bytes stay as they are, valid or not.
func Text(data []byte) []byte {
	text, _, _ := transform.Append(decoder(), make([]byte, 0, len(data)), data)
	return text
}

// decoder replaces what it cannot read, and never fails.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// ReadText is [Text] of [ReadFile], in the memory of one copy.
func ReadText(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadSized(transform.NewReader(file, decoder()), path, knownSize(file), limit)
}

// ReadFile is [Read] for the file at path, which may be a pipe or a device.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path, limit)
}

// Read returns all of r, or an error that wraps [ErrTooLarge] and starts with
// name if r has over limit bytes. A regular file is refused by its size, unread.
// Of anything else, what passes 32 MiB waits in a temporary file that has no
// name, so refusing an endless stream takes little memory.
func Read(r io.Reader, name string, limit int64) ([]byte, error) {
	return ReadSized(r, name, knownSize(r), limit)
}

// ReadSized is [Read] for a reader that is expected to have size bytes.
func ReadSized(r io.Reader, name string, size, limit int64) ([]byte, error) {
	const maxUnexpected = 32 << 20
	if size > limit {
		return nil, tooLarge(name, limit)
	}
	inMemory := min(size+maxUnexpected, limit)
	start, err := readAtMost(r, size, inMemory+1)
	switch {
	case err != nil:
		return nil, err
	case int64(len(start)) <= inMemory:
		return start, nil
	case inMemory == limit:
		return nil, tooLarge(name, limit)
	}
	rest, err := os.CreateTemp("", "ensure-input-")
	if err != nil {
		return nil, fmt.Errorf("%s is too long to read without a temporary file: %w", name, err)
	}
	defer rest.Close()
	_ = os.Remove(rest.Name())
	room := limit - int64(len(start))
	n, err := io.Copy(rest, io.LimitReader(r, room+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("read %s: %w", name, err)
	case n > room:
		return nil, tooLarge(name, limit)
	}
	return readAtMost(io.MultiReader(bytes.NewReader(start), io.NewSectionReader(rest, 0, n)), int64(len(start))+n, limit)
}

func readAtMost(r io.Reader, expected, most int64) ([]byte, error) {
	if expected == 0 {
		return io.ReadAll(io.LimitReader(r, most))
	}
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(r, most))
	return buffer.Bytes(), err
}

// knownSize returns 0 unless r is a regular file.
func knownSize(r io.Reader) int64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

func tooLarge(name string, limit int64) error {
	const mebibyte = 1 << 20
	if limit%mebibyte == 0 {
		return fmt.Errorf("%s is %w of %d MiB", name, ErrTooLarge, limit/mebibyte)
	}
	return fmt.Errorf("%s is %w of %d bytes", name, ErrTooLarge, limit)
}
