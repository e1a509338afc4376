package remote

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// A lender serves one request's sources. The target gets nothing else of this
// machine: it may list what the specs name, and open what was listed.
type lender struct {
	reader source.Reader
	named  map[string][]kind.Spec

	mu         sync.Mutex
	listed     map[wire.SourceFile]bool
	files      map[int]io.ReadCloser // nil once the request is over
	lastHandle int
}

func lendSources(callbacks rpc.Handlers, request engine.Request) *lender {
	l := &lender{reader: request.Sources, named: map[string][]kind.Spec{}, listed: map[wire.SourceFile]bool{}, files: map[int]io.ReadCloser{}}
	if l.reader == nil {
		l.reader = localSources{}
	}
	for _, spec := range request.Specs {
		if path, _ := kind.SourceOf(spec); path != nil {
			l.named[*path] = append(l.named[*path], spec)
		}
	}
	wire.ListSource.Handle(callbacks, l.list)
	wire.OpenSource.Handle(callbacks, l.open)
	wire.ReadSource.Handle(callbacks, func(_ context.Context, handle int) (wire.Chunk, error) {
		file, err := l.take(handle)
		if err != nil {
			return wire.Chunk{}, err
		}
		return l.next(file)
	})
	wire.CloseSource.Handle(callbacks, func(_ context.Context, handle int) (none wire.None, err error) {
		if file, gone := l.take(handle); gone == nil {
			err = file.Close()
		}
		return none, err
	})
	return l
}

func (l *lender) list(ctx context.Context, asked wire.Listing) ([]source.File, error) {
	if !slices.ContainsFunc(l.named[asked.Path], func(spec kind.Spec) bool {
		_, exclude := kind.SourceOf(spec)
		return slices.Equal(exclude, asked.Exclude)
	}) {
		return nil, fmt.Errorf("the target asked for %q, which is no source of this request", asked.Path)
	}
	files, err := l.reader.List(ctx, asked.Path, asked.Exclude)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, file := range files {
		l.listed[wire.SourceFile{Path: asked.Path, Name: file.Name}] = file.Type == "file"
	}
	return files, err
}

// open answers with the first chunk, so a small file takes one round trip.
func (l *lender) open(ctx context.Context, asked wire.SourceFile) (wire.Chunk, error) {
	l.mu.Lock()
	listed := l.listed[asked]
	l.mu.Unlock()
	if !listed {
		return wire.Chunk{}, fmt.Errorf("the target asked for %q in %q, which is no file of this request's sources", asked.Name, asked.Path)
	}
	// The file outlives this callback, and close ends it.
	file, err := l.reader.Open(context.WithoutCancel(ctx), asked.Path, asked.Name)
	if err != nil {
		return wire.Chunk{}, err
	}
	return l.next(file)
}

// next reads a chunk, and then closes the file or keeps it under a new handle.
func (l *lender) next(file io.ReadCloser) (wire.Chunk, error) {
	data, err := io.ReadAll(io.LimitReader(file, wire.ChunkSize))
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err != nil || len(data) < wire.ChunkSize:
		_ = file.Close()
		return wire.Chunk{Data: data}, err
	case l.files == nil:
		_ = file.Close()
		return wire.Chunk{}, context.Canceled
	}
	l.lastHandle++
	l.files[l.lastHandle] = file
	return wire.Chunk{Data: data, Rest: l.lastHandle}, nil
}

func (l *lender) take(handle int) (io.ReadCloser, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	file, ok := l.files[handle]
	if !ok {
		return nil, fmt.Errorf("no source is open as %d", handle)
	}
	delete(l.files, handle)
	return file, nil
}

func (l *lender) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, file := range l.files {
		_ = file.Close()
	}
	l.files = nil
}
