package builtin

import (
	"context"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

var copyOptions = slices.Concat(attributeOptions, []option{
	{name: "src", is: pathText}, {name: "dest", is: pathText}, {name: "_original_basename", is: text}, {name: "content"},
	{name: "backup", is: boolean, fallback: false}, {name: "force", is: boolean, fallback: true}, {name: "follow", is: boolean, fallback: false},
	{name: "validate", is: text}, {name: "directory_mode", is: raw}, {name: "checksum", is: text},
	{name: "remote_src", is: boolean}, {name: "local_follow", is: boolean},
})

// copyDestination returns the file that a copy writes.
func (t *task) copyDestination() string {
	dest, name := t.text("dest"), t.text("_original_basename")
	if !strings.Contains(dest, "/") {
		dest = "./" + dest
	}
	if name == "" {
		name = filepath.Base(t.text("src"))
	}
	if strings.HasSuffix(dest, "/") || isDir(dest) {
		return join(dest, name)
	}
	return dest
}

func runCopy(ctx context.Context, t *task) (result, error) {
	if t.core >= core219 && !t.has("remote_src") {
		if t.given["remote_src"] {
			return nil, errors.New("remote_src is null")
		}
		t.options["remote_src"] = false
	}
	src, err := look(t.text("src"))
	if err != nil || !src.is(unix.S_IFREG) || !t.has("dest") {
		return nil, errors.New("the source is not a plain file")
	}
	if src.Size > maxRead {
		return nil, errors.New("the source is large, and moving it is faster than copying")
	}
	dest, err := lookToWrite(t.copyDestination())
	if err == nil && t.flag("follow") {
		dest, err = dest.follow()
	}
	switch {
	case err != nil:
		return nil, err
	case dest.exists() && (!dest.is(unix.S_IFREG) || !t.flag("force")), !isDir(filepath.Dir(dest.path)):
		return nil, errors.New("the destination is not a plain file to be written in an existing directory")
	case t.check:
		return nil, errors.New("a copy in check mode is not served")
	}

	sums, err := digests(src.path, sha1.New(), md5.New(), sha256.New())
	if err != nil || t.has("checksum") && t.text("checksum") != sums[0] {
		return nil, errors.New("the source cannot be read, or has another checksum")
	}
	writes, err := t.planCopy(src, dest, sums[0])
	if err != nil {
		return nil, err
	}
	source := content{src.Size, sums[2], func() (io.ReadCloser, error) { return os.Open(src.path) }}
	if err := t.write(ctx, writes, source); err != nil {
		return nil, err
	}
	return describe(result{"changed": len(writes) > 0, "src": src.path, "dest": dest.path, "checksum": sums[0], "md5sum": sums[1]}, dest.path), nil
}

func (t *task) planCopy(src, dest node, checksum string) (writes kind.List, err error) {
	if dest.exists() && dest.Size == src.Size {
		sums, err := digests(dest.path, sha1.New())
		if err != nil {
			return nil, errors.New("the destination cannot be read")
		}
		if sums[0] == checksum {
			return t.planAttributes(dest, diff{})
		}
	}
	if t.flag("remote_src") {
		return nil, errors.New("a remote source passes on its times and extended attributes")
	}
	now := dest.attributes()
	if !dest.exists() {
		now, err = newAttributes(dest.path, 0o666)
		if err != nil {
			return nil, err
		}
	}
	next, err := t.wanted(now, false, diff{})
	if err != nil {
		return nil, err
	}
	return t.planContent(dest, next)
}

// digests reads a file once for all the hashes.
func digests(path string, hashes ...hash.Hash) (sums []string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var writers []io.Writer
	for _, each := range hashes {
		writers = append(writers, each)
	}
	if _, err := io.Copy(io.MultiWriter(writers...), file); err != nil {
		return nil, err
	}
	for _, each := range hashes {
		sums = append(sums, hex.EncodeToString(each.Sum(nil)))
	}
	return sums, nil
}
