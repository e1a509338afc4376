package config

import (
	"bytes"
	"errors"
	"runtime"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/sync/errgroup"
)

const pieceSize = 4 << 10

// parseInPieces parses runs of top-level blocks side by side, which also spares
// the parser one huge list of tokens: a module of 2 MB takes under a third of
// the memory. A cut that falls inside a block, heredoc or comment leaves a piece
// that does not parse; the caller then parses the file whole, as it does to
// report an error.
func parseInPieces(path string, src []byte) (*hclsyntax.Body, bool) {
	starts := pieceStarts(src)
	if len(starts) == 1 {
		return nil, false
	}
	bodies := make([]*hclsyntax.Body, len(starts))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, start := range starts {
		end := len(src)
		if i+1 < len(starts) {
			end = starts[i+1].Byte
		}
		group.Go(func() error {
			body, diags := parseNative(path, src[start.Byte:end], start)
			if diags.HasErrors() || len(body.Attributes) > 0 {
				return errors.ErrUnsupported
			}
			bodies[i] = body
			return nil
		})
	}
	if group.Wait() != nil {
		return nil, false
	}
	whole := bodies[0]
	for _, body := range bodies[1:] {
		whole.Blocks = append(whole.Blocks, body.Blocks...)
		whole.SrcRange.End, whole.EndRange = body.SrcRange.End, body.EndRange
	}
	return whole, true
}

// pieceStarts proposes cuts at the blank line after an unindented closing brace.
func pieceStarts(src []byte) []hcl.Pos {
	blockEnd := []byte("\n}\n\n")
	if bytes.Contains(src, []byte("\r\n")) {
		blockEnd = []byte("\n}\r\n\r\n")
	}
	starts := []hcl.Pos{hcl.InitialPos}
	for last := hcl.InitialPos; last.Byte+pieceSize < len(src); {
		found := bytes.Index(src[last.Byte+pieceSize:], blockEnd)
		if found < 0 {
			break
		}
		cut := last.Byte + pieceSize + found + len(blockEnd) - len("\n")
		if src[cut-1] == '\r' {
			cut--
		}
		last = hcl.Pos{Byte: cut, Column: 1, Line: last.Line + bytes.Count(src[last.Byte:cut], []byte("\n"))}
		starts = append(starts, last)
	}
	return starts
}
