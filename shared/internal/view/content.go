package view

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"

	"github.com/klauspost/readahead"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
)

// MaxEditSize bounds a file whose parts are edited, which is held in memory.
const MaxEditSize = 256 << 20

// readAheadFrom is the size past which it pays to hash a stream on one core while another writes it.
const readAheadFrom = 32 << 20

// Content is bytes that are read only when, and as far as, they are needed.
type Content struct {
	Size int64

	name   string
	open   func() (io.ReadCloser, error) // nil for a file on disk
	data   []byte
	loaded bool
	digest string
	file   *part.File
}

// InMemory returns data as content.
func InMemory(data []byte) *Content {
	return &Content{Size: int64(len(data)), data: data, loaded: true}
}

// OnDisk returns the content of the regular file at a resolved path.
func OnDisk(path string, size int64) *Content { return &Content{Size: size, name: path} }

// Streamed returns content that must turn out to have this digest.
func Streamed(name string, size int64, sha256 string, open func() (io.ReadCloser, error)) *Content {
	return &Content{Size: size, name: name, digest: sha256, open: open}
}

// Lost stands for content that has been replaced unread. Its digest may be empty.
func Lost(size int64, sha256 string) *Content { return &Content{Size: size, digest: sha256} }

// IsLost reports whether the content came from Lost.
func (c *Content) IsLost() bool { return !c.loaded && c.name == "" && c.open == nil }

// Open returns a reader that fails at the end if the bytes have changed since
// their digest was taken.
func (c *Content) Open() (io.ReadCloser, error) {
	switch {
	case c.loaded:
		return io.NopCloser(bytes.NewReader(c.data)), nil
	case c.open == nil:
		return fsys.Open(c.name)
	}
	stream, err := c.open()
	if err != nil {
		return nil, err
	}
	stream = &verified{ReadCloser: stream, content: c, hash: sha256.New()}
	if c.Size > readAheadFrom {
		stream = readahead.NewReadCloser(stream)
	}
	return stream, nil
}

// Bytes returns the whole content, which the caller must not change. Nil
// content is empty.
func (c *Content) Bytes() ([]byte, error) {
	if c == nil {
		return nil, nil
	}
	if !c.loaded {
		stream, err := c.Open()
		if err != nil {
			return nil, err
		}
		defer stream.Close()
		c.data, err = input.ReadSized(stream, c.name, c.Size, MaxEditSize)
		if err != nil {
			return nil, err
		}
		c.loaded = true
	}
	return c.data, nil
}

// Peek is Bytes for one use: what it reads, it does not hold on to.
func (c *Content) Peek() ([]byte, error) {
	once := *c
	return once.Bytes()
}

// IsInMemory reports whether the bytes need no reading.
func (c *Content) IsInMemory() bool { return c.loaded }

// KnownDigest returns the digest if that needs no reading, and else "".
func (c *Content) KnownDigest() string {
	if c == nil || c.digest == "" && !c.loaded {
		return ""
	}
	sum, _ := c.Digest()
	return sum
}

// File returns the content for reading its parts, which is parsed once. It must
// not be edited.
func (c *Content) File() *part.File {
	if c.file == nil {
		c.file = part.Open(c.Bytes)
		c.file.Secret = true
	}
	return c.file
}

// String returns content that is in memory, such as a link's target.
func (c *Content) String() string { return string(c.data) }

// Digest returns the SHA-256, without holding the content in memory.
func (c *Content) Digest() (sum string, err error) {
	switch {
	case c.digest != "":
	case c.loaded:
		c.digest = digest.Of(c.data)
	default:
		c.digest, err = fsys.DigestExpecting(c.name, c.Size)
	}
	return c.digest, err
}

// equal goes by the bytes and not by Size, which is wrong in /proc and /sys.
func (c *Content) equal(other *Content) (bool, error) {
	if c.loaded && other.loaded {
		return bytes.Equal(c.data, other.data), nil
	}
	mine, err := c.Digest()
	if err != nil {
		return false, err
	}
	theirs, err := other.Digest()
	return mine == theirs, err
}

type verified struct {
	io.ReadCloser
	content *Content
	hash    hash.Hash
}

func (v *verified) Read(p []byte) (int, error) {
	n, err := v.ReadCloser.Read(p)
	v.hash.Write(p[:n])
	if errors.Is(err, io.EOF) && hex.EncodeToString(v.hash.Sum(nil)) != v.content.digest {
		err = fmt.Errorf("the source %s changed, or was cut short, while it was being read", v.content.name)
	}
	return n, err
}
