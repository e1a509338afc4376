package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// Parse reads a state file. It refuses whatever it could not write back whole,
// such as a newer version or an unknown field.
func Parse(data []byte) (*File, error) {
	if file := decodeInPieces(data); file != nil {
		return file, nil
	}
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	file, err := decode(data)
	if err == nil {
		return file, nil
	}
	var header struct {
		Version int
		Lineage string
	}
	wholeErr := json.Unmarshal(data, &header)
	if header.Lineage != "" {
		return nil, errors.New("it is Terraform's own state; expected the state file of ensure")
	}
	if header.Version > Version {
		return nil, fmt.Errorf("it has version %d, but this release reads up to version %d; upgrade ensure", header.Version, Version)
	}
	if !resembles(data) {
		return nil, ErrNotState
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](wholeErr); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), syntax)
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		err = errors.New("expected UTF-8, not UTF-16")
	}
	return nil, fmt.Errorf("it is damaged: %w; repair it or move it aside", err)
}

// resembles reports whether data may once have been a state file. What a crash
// leaves of one is empty, or zeros, or its start.
func resembles(data []byte) bool {
	const usualStart = `{"version":1,"applied_at"`
	start := strings.ToValidUTF8(string(data[:min(len(data), 1024)]), "")
	start = strings.Join(strings.Fields(strings.ReplaceAll(start, "\x00", "")), "")
	hasField := strings.Contains(start, `"resources"`) || strings.Contains(start, `"applied_at"`)
	return strings.HasPrefix(usualStart, start) || strings.HasPrefix(start, "{") && hasField
}

// decodeInPieces reads a large file on all cores, if it has an entry on each line
// as Bytes writes it. It returns nil for any other, and for any fault, which
// decode then names.
func decodeInPieces(data []byte) *File {
	const pieceSize = 64 << 10
	head, body, found := bytes.Cut(data, []byte(resourcesOpen))
	body, closed := bytes.CutSuffix(body, []byte(resourcesClose))
	if !found || !closed || len(body) < 2*pieceSize {
		return nil
	}
	file, err := decode(slices.Concat(head, []byte(resourcesOpen+resourcesClose)))
	if err != nil {
		return nil
	}
	var pieces []*File
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for more := true; more; {
		text, piece := body, &File{}
		end := bytes.Index(body[min(pieceSize, len(body)):], []byte(entrySeparator))
		more = end >= 0
		if more {
			text, body = body[:pieceSize+end], body[pieceSize+end+len(entrySeparator):]
		}
		pieces = append(pieces, piece)
		workers.Go(func() error { return piece.decodePiece(text) })
	}
	if workers.Wait() != nil {
		return nil
	}
	for _, piece := range pieces {
		file.records = append(file.records, piece.records...)
	}
	if file.sort() != nil {
		return nil
	}
	return file
}

func (f *File) decodePiece(text []byte) error {
	decoder := newDecoder(slices.Concat([]byte("["), text, []byte("]")))
	if err := f.decodeEntries(decoder); err != nil {
		return err
	}
	if _, err := decoder.Token(); err != io.EOF || len(f.records) == 0 {
		return errors.New("expected entries alone")
	}
	return nil
}

func newDecoder(data []byte) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder
}

// decode takes one entry at a time, which halves the memory for a large file.
func decode(data []byte) (*File, error) {
	decoder := newDecoder(data)
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return nil, errors.New("expected a JSON object")
	}
	file := &File{}
	for decoder.More() {
		name, err := decoder.Token()
		if err == nil {
			err = file.decodeField(decoder, name)
		}
		if err != nil {
			return nil, err
		}
	}
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); err != io.EOF {
		return nil, errors.New("text follows the JSON object")
	}
	if file.records == nil {
		return nil, errors.New(`it has no "resources"`)
	}
	return file, file.sort()
}

func (f *File) sort() error {
	slices.SortFunc(f.records, byPath)
	for i := 1; i < len(f.records); i++ {
		if path := f.records[i].Path; path == f.records[i-1].Path {
			return fmt.Errorf("%s has two entries", path)
		}
	}
	return nil
}

func (f *File) decodeField(decoder *json.Decoder, name json.Token) error {
	switch name {
	case "version":
		var version int
		if err := decoder.Decode(&version); err != nil || version != Version {
			return fmt.Errorf(`"version" must be %d`, Version)
		}
		return nil
	case "applied_at":
		var text string
		err := decoder.Decode(&text)
		f.AppliedAt, _ = time.Parse(time.RFC3339, text) // only for people, so any spelling will do
		return err
	case "resources":
		return f.decodeEntries(decoder)
	}
	return fmt.Errorf("unknown field %q", name)
}

func (f *File) decodeEntries(decoder *json.Decoder) error {
	if token, _ := decoder.Token(); token != json.Delim('[') || f.records != nil {
		return errors.New(`expected one list of "resources"`)
	}
	f.records = []record{}
	for decoder.More() {
		entry := &Entry{}
		err := decoder.Decode(entry)
		if err == nil {
			err = entry.normalize()
		}
		if err != nil {
			return fmt.Errorf("resource %d: %w", len(f.records)+1, err)
		}
		f.records = append(f.records, record{Entry: entry})
	}
	_, err := decoder.Token()
	return err
}

func (e *Entry) normalize() error {
	e.Path, e.SHA256 = filepath.Clean(e.Path), strings.ToLower(e.SHA256)
	switch {
	case !filepath.IsAbs(e.Path):
		return fmt.Errorf("the path %q is not absolute", e.Path)
	case e.Type != TypeFile && e.Type != TypeDir && e.Type != TypeLink:
		return fmt.Errorf("%s has the type %q; expected file, dir or link", e.Path, e.Type)
	case e.SHA256 != "" && (len(e.SHA256) != 64 || strings.Trim(e.SHA256, "0123456789abcdef") != ""):
		return fmt.Errorf("the sha256 of %s is not 64 hexadecimal digits", e.Path)
	case slices.ContainsFunc(e.Claims, func(c Claim) bool { return c.Manager == "" || c.Kind == "" }):
		return fmt.Errorf("a claim on %s lacks its manager or kind", e.Path)
	}
	return nil
}
