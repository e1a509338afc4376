package state

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// Parse reads a state file. It refuses whatever it could not write back whole,
// such as a newer version or an unknown field.
func Parse(data []byte) (*File, error) {
	if file := decodeInPieces(data); file != nil {
		return file, nil
	}
	data = input.Text(data)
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

// decodeInPieces reads a file on all cores, and in half of decode's passes, if it
// has an entry on each line as Bytes writes it. It returns nil for any other, and
// for any fault, which decode then names.
func decodeInPieces(data []byte) *File {
	const pieceSize = 64 << 10
	head, body, found := bytes.Cut(data, []byte(resourcesOpen))
	body, closed := bytes.CutSuffix(body, []byte(resourcesClose))
	if !found || !closed {
		return nil
	}
	file, err := decode(slices.Concat(head, []byte(resourcesOpen+resourcesClose)))
	if err != nil {
		return nil
	}
	var pieces []*entryList
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for more := true; more; {
		text, piece := body, new(entryList)
		end := bytes.Index(body[min(pieceSize, len(body)):], []byte(entrySeparator))
		more = end >= 0
		if more {
			text, body = body[:pieceSize+end], body[pieceSize+end+len(entrySeparator):]
		}
		pieces = append(pieces, piece)
		workers.Go(func() error { return piece.UnmarshalJSON(slices.Concat([]byte("["), text, []byte("]"))) })
	}
	if workers.Wait() != nil || slices.ContainsFunc(pieces, func(piece *entryList) bool { return len(*piece) == 0 }) {
		return nil
	}
	for _, piece := range pieces {
		file.records = append(file.records, *piece...)
	}
	if file.sort() != nil {
		return nil
	}
	return file
}

func newDecoder(data []byte) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder
}

func checkEnd(decoder *json.Decoder) error {
	if _, err := decoder.Token(); err != io.EOF {
		return errors.New("text follows the JSON")
	}
	return nil
}

func decode(data []byte) (*File, error) {
	var fields struct {
		Version   json.RawMessage
		AppliedAt string `json:"applied_at"`
		Resources entryList
	}
	decoder := newDecoder(data)
	switch err := cmp.Or(decoder.Decode(&fields), checkEnd(decoder)); {
	case err != nil:
		return nil, err
	case fields.Version != nil && string(fields.Version) != strconv.Itoa(Version):
		return nil, fmt.Errorf(`"version" must be %d`, Version)
	case fields.Resources == nil:
		return nil, errors.New(`it has no "resources"`)
	}
	file := &File{records: fields.Resources}
	file.AppliedAt, _ = time.Parse(time.RFC3339, fields.AppliedAt) // only for people, so any spelling will do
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

// An entryList numbers a faulty entry, and lets no second list replace the first.
type entryList []record

func (l *entryList) UnmarshalJSON(data []byte) error {
	decoder := newDecoder(data)
	if token, _ := decoder.Token(); token != json.Delim('[') || *l != nil {
		return errors.New(`expected one list of "resources"`)
	}
	*l = entryList{}
	for decoder.More() {
		entry := &Entry{}
		if err := cmp.Or(decoder.Decode(entry), entry.normalize()); err != nil {
			return fmt.Errorf("resource %d: %w", len(*l)+1, err)
		}
		*l = append(*l, record{Entry: entry})
	}
	_, err := decoder.Token()
	return cmp.Or(err, checkEnd(decoder))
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
