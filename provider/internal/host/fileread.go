package host

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

const (
	defaultMaxSize = 1 << 20
	// largestMaxSize is the most that the engine reads for a front.
	largestMaxSize = 16 << 20
)

// A fileQuery says which file to read from a host.
type fileQuery struct {
	path    string
	wait    time.Duration
	maxSize size
}

// A size is a limit on what is read, in bytes.
type size int64

func (s *size) DecodeOption(value any) error {
	n, err := strconv.ParseInt(fmt.Sprint(value), 10, 64)
	if err != nil || n < 1 || n > largestMaxSize {
		return fmt.Errorf("expected a number of bytes from 1 to %d, not %v", largestMaxSize, value)
	}
	*s = size(n)
	return nil
}

func (q *fileQuery) options() option.Set {
	return option.Set{
		{Name: "path", Required: true, Field: &q.path, Doc: "The file. A symlink is followed, and a leading `~` is the home directory."},
		{Name: "wait", Field: &q.wait,
			Doc: "How long to wait for the file to appear and stop changing, such as `5m`. It is then an error if it does not. The default is not to wait."},
		{Name: "max_size", Field: &q.maxSize, Doc: "The largest file to read, in bytes. A larger one is an error. The default is 1 MB, and the most is 16 MB."},
	}
}

// readFile completes v. It reads the content only if wanted agrees.
func (p *process) readFile(ctx context.Context, v tfvalue.Object, wanted func(engine.Host, engine.Observation) bool) error {
	q := fileQuery{maxSize: defaultMaxSize}
	if err := v.Decode(q.options()); err != nil {
		return err
	}
	err := p.hosts.use(v, reading, func(host engine.Host) error {
		seen, err := q.await(ctx, host)
		if err != nil {
			return err
		}
		v.Set("id", seen.RealPath)
		v.Set("exists", seen.Type != "")
		if seen.Type == "" {
			return nil
		}
		if wanted(host, seen) {
			seen, err = q.read(ctx, host, seen)
			if err != nil {
				return err
			}
			setContent(v, seen.Value)
		}
		v.Set("size", seen.Size)
		v.Set("mode", fmt.Sprintf("%04o", seen.Mode))
		v.Set("owner", seen.Owner)
		v.Set("group", seen.Group)
		return nil
	})
	if unreachable(err) && tfrun.Current().Destroys() {
		setContent(v, nil) // null would fail what refers to it, though none of that will be applied
	}
	return err
}

func setContent(v tfvalue.Object, data []byte) {
	v.Set("sha256", fmt.Sprintf("%x", sha256.Sum256(data)))
	v.Set("content_base64", base64.StdEncoding.EncodeToString(data))
	if utf8.Valid(data) {
		v.Set("content", string(data))
	}
}

// await describes the file, and reads none of it. A program often creates a file
// before it fills it, so one that appears meanwhile must keep its size for a while.
func (q fileQuery) await(ctx context.Context, host engine.Host) (engine.Observation, error) {
	const pause = 500 * time.Millisecond
	deadline := time.Now().Add(q.wait)
	for last := (*engine.Observation)(nil); ; {
		seen, err := host.Observe(ctx, locatorOf(q.path))
		late := time.Now().After(deadline)
		switch {
		case err != nil:
			return seen, err
		case seen.Type != "" && seen.Type != "file":
			return seen, fmt.Errorf("%s is not a regular file", seen.RealPath)
		case q.wait == 0, seen.Type == "file" && (last == nil || late || last.Type == "file" && last.Size == seen.Size):
			return seen, nil
		case late:
			return seen, fmt.Errorf("%s did not appear in %v", seen.Path, q.wait)
		}
		last = &seen
		select {
		case <-ctx.Done():
			return seen, ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (q fileQuery) read(ctx context.Context, host engine.Host, seen engine.Observation) (_ engine.Observation, err error) {
	if seen.Size <= int64(q.maxSize) {
		seen, err = host.Observe(ctx, &kind.File{Common: kind.Common{Path: q.path, State: kind.Forgotten}})
		if err != nil {
			return seen, err
		}
	}
	switch largest := max(seen.Size, int64(len(seen.Value))); {
	case largest > int64(q.maxSize):
		return seen, fmt.Errorf("%s has %d bytes, and max_size is %d", seen.RealPath, largest, q.maxSize)
	case !seen.Found:
		return seen, fmt.Errorf("%s was removed while it was read", seen.Path)
	}
	return seen, nil
}
