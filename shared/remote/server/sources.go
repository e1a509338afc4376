package server

import (
	"context"
	"io"

	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// sources reads the client's files.
type sources struct{}

func (sources) List(ctx context.Context, path string, exclude []string) ([]source.File, error) {
	return wire.ListSource.CallBack(ctx, wire.Listing{Path: path, Exclude: exclude})
}

func (sources) Open(ctx context.Context, path, name string) (io.ReadCloser, error) {
	chunk, err := wire.OpenSource.CallBack(ctx, wire.SourceFile{Path: path, Name: name})
	if err != nil {
		return nil, err
	}
	return &stream{ctx, chunk}, nil
}

// A stream asks for a chunk when it has used up the one before.
type stream struct {
	ctx   context.Context
	chunk wire.Chunk
}

func (s *stream) Read(p []byte) (int, error) {
	for len(s.chunk.Data) == 0 {
		if s.chunk.Rest == 0 {
			return 0, io.EOF
		}
		next, err := wire.ReadSource.CallBack(s.ctx, s.chunk.Rest)
		if err != nil {
			return 0, err
		}
		s.chunk = next
	}
	n := copy(p, s.chunk.Data)
	s.chunk.Data = s.chunk.Data[n:]
	return n, nil
}

func (s *stream) Close() (err error) {
	if s.chunk.Rest != 0 {
		_, err = wire.CloseSource.CallBack(s.ctx, s.chunk.Rest)
	}
	return err
}
