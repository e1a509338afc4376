package remote_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// A shelf has sources under names that do not exist on the target's disk.
type shelf struct {
	dir          string
	opened, open atomic.Int64
	// reading is told how many bytes of a file have been read.
	reading func(offset int)
}

func (s *shelf) List(ctx context.Context, path string, exclude []string) ([]source.File, error) {
	return source.Local{}.List(ctx, s.dir+path, exclude)
}

func (s *shelf) Open(ctx context.Context, path, name string) (io.ReadCloser, error) {
	s.opened.Add(1)
	s.open.Add(1)
	file, err := source.Local{}.Open(ctx, s.dir+path, name)
	return &shelfFile{file: file, shelf: s}, err
}

type shelfFile struct {
	file   io.ReadCloser
	shelf  *shelf
	offset int
}

func (f *shelfFile) Read(p []byte) (int, error) {
	if f.shelf.reading != nil {
		f.shelf.reading(f.offset)
	}
	n, err := f.file.Read(p)
	f.offset += n
	return n, err
}

func (f *shelfFile) Close() error {
	f.shelf.open.Add(-1)
	return f.file.Close()
}

func TestSourcesAreSentOnlyWhenNeeded(t *testing.T) {
	r := newRig(t)
	host, sources := r.host(), &shelf{dir: r.Path("shelf")}
	files := map[string]string{"empty": "", "whole-chunks": strings.Repeat("\xff\x00", 1<<20), "sub/odd": strings.Repeat("abc", 1<<19)}
	for name, content := range files {
		r.Write("shelf/site/"+name, content)
	}
	r.Write("shelf/site/.env", "secret")
	request := engine.Request{Sources: sources, Specs: kind.List{
		r.spec(map[string]any{"kind": "tree", "path": r.Path("www"), "source": "/site", "exclude": ".env"}),
		r.spec(map[string]any{"kind": "file", "path": r.Path("one"), "source": "/site/sub/odd"}),
	}}
	opens := func(check bool) int64 {
		sources.opened.Store(0)
		request.Check = check
		_, err := host.Apply(t.Context(), request)
		r.must(err)
		return sources.opened.Load()
	}
	if plan, first, second := opens(true), opens(false), opens(false); plan != 0 || first < 3 || first > 4 || second != 0 || sources.open.Load() != 0 {
		t.Errorf("opened %d in the plan, %d in the first run and %d in the second; left %d open", plan, first, second, sources.open.Load())
	}
	for name, content := range files {
		r.wantFile("www/"+name, content)
	}
	r.wantFile("one", files["sub/odd"])

	request.Specs = kind.List{r.spec(map[string]any{"kind": "file", "path": r.Path("two"), "source": "/later"})}
	if _, err := host.Apply(t.Context(), request); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing source: %v", err)
	}
	request.Tentative = true
	opens(true)
}

func TestADropInMidWriteLeavesTheFileWhole(t *testing.T) {
	r := newRig(t)
	relay, content := r.relay().open(), strings.Repeat("new\n", 1<<20)
	host := r.host()
	r.Write("shelf/big", content)
	r.Write("etc/big", "old")
	var midWrite atomic.Bool
	sources := &shelf{dir: r.Path("shelf"), reading: func(offset int) {
		if offset >= 2<<20 && len(r.glob(r.Path("etc/*"))) == 2 && midWrite.CompareAndSwap(false, true) {
			relay.cut()
		}
	}}
	request := engine.Request{Sources: sources, Specs: kind.List{r.spec(map[string]any{"kind": "file", "path": r.Path("etc/big"), "source": "/big"})}}
	request.Specs = append(kind.List{r.file("before", "written first")}, request.Specs...)
	if _, err := host.Apply(t.Context(), request); !errors.Is(err, remote.ErrUnreachable) || !midWrite.Load() {
		t.Fatalf("cut in mid-write: %v; error: %v", midWrite.Load(), err)
	}
	r.eventually("the temporary file is gone", func() bool { return len(r.glob(r.Path("etc/*"))) == 1 })
	r.eventually("the source is closed", func() bool { return sources.open.Load() == 0 })
	r.wantFile("etc/big", "old")
	recorded, err := r.local("").List(t.Context(), engine.Selector{Paths: []string{r.Path("before"), r.Path("etc/big")}})
	if written := len(r.glob(r.Path("before"))); len(recorded) != written {
		t.Errorf("%d files were written and %d recorded: %v", written, len(recorded), err)
	}

	_, err = host.Apply(t.Context(), request)
	r.must(err)
	r.wantFile("etc/big", content)
	r.wantConnections(2)
}
