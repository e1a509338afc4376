// Package input reads what users hand to a command: never more than a limit,
// and as UTF-8 however their editor saved it.
package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is the cause of the error for an input that is over its limit.
var ErrTooLarge = errors.New("larger than the limit")

// Text returns data without its byte order mark, and as UTF-8 if the mark is
// that of UTF-16. All other bytes stay as they are, valid or not.
func Text(data []byte) []byte {
	// These decoders replace what they cannot read, and never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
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
// name if r has over limit bytes. A regular file is refused by its size,
// unread. Refusing anything else takes no more memory than limit.
func Read(r io.Reader, name string, limit int64) ([]byte, error) {
	const smallestChunk, largestChunk = 512, 4 << 20
	size := knownSize(r)
	if size > limit {
		return nil, tooLarge(name, limit)
	}
	// One buffer that grew would hold the input twice while it is copied.
	var chunks [][]byte
	for total := int64(0); total <= limit; size = min(total, largestChunk) {
		chunk := make([]byte, min(size+smallestChunk, limit-total+1))
		n, err := fill(chunk, r)
		chunks, total = append(chunks, chunk[:n]), total+int64(n)
		switch {
		case err == nil || total > limit:
		case !errors.Is(err, io.EOF):
			return nil, err
		case len(chunks) == 1:
			return chunks[0], nil
		default:
			return slices.Concat(chunks...), nil
		}
	}
	return nil, tooLarge(name, limit)
}

// fill differs from io.ReadFull in that the end of r is always io.EOF, and so
// cannot be mistaken for a reader's own io.ErrUnexpectedEOF.
func fill(chunk []byte, r io.Reader) (filled int, err error) {
	for filled < len(chunk) && err == nil {
		var n int
		n, err = r.Read(chunk[filled:])
		filled += n
	}
	return filled, err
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
