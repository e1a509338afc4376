package state

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// scan reads a file that is laid out as Bytes writes it, several times as fast
// as decode, because every operation starts here. It returns nil for anything
// else, and for any fault, which decode then names.
func scan(data []byte) *File {
	head, body, found := bytes.Cut(data, []byte(resourcesOpen))
	body, closed := bytes.CutSuffix(body, []byte(resourcesClose))
	body, filled := bytes.CutPrefix(body, []byte(entrySeparator[1:]))
	if !found || !closed || !filled {
		return nil
	}
	file, err := decode([]byte(string(head) + resourcesOpen + resourcesClose))
	if err != nil {
		return nil
	}
	for line := range bytes.SplitSeq(body, []byte(entrySeparator)) {
		entry := scanEntry(string(line))
		if entry == nil {
			entry = decodeEntry(line)
		}
		if entry == nil || entry.normalize() != nil || len(file.records) > 0 && file.records[len(file.records)-1].Path >= entry.Path {
			return nil
		}
		file.records = append(file.records, record{Entry: entry})
	}
	return file
}

func decodeEntry(line []byte) *Entry {
	decoder, entry := json.NewDecoder(bytes.NewReader(line)), &Entry{}
	decoder.DisallowUnknownFields()
	if decoder.Decode(entry) != nil || decoder.InputOffset() != int64(len(line)) {
		return nil
	}
	return entry
}

// scanEntry reads an entry that has only plain text fields, or returns nil.
func scanEntry(line string) *Entry {
	if !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || r == '\\' }) {
		return nil
	}
	s, entry := scanner(line), &Entry{}
	if !s.text(`{"path":"`, &entry.Path) || !s.text(`,"type":"`, &entry.Type) || !s.text(`,"sha256":"`, &entry.SHA256) {
		return nil
	}
	for more := s.skip(`,"claims":[`); more; more = !s.skip("]") {
		var c Claim
		if entry.Claims != nil && !s.skip(",") || !s.text(`{"manager":"`, &c.Manager) || !s.text(`,"kind":"`, &c.Kind) {
			return nil
		}
		s.text(`,"key":"`, &c.Key)
		s.text(`,"digest":"`, &c.Digest)
		s.text(`,"mode":"`, &c.Mode)
		s.text(`,"owner":"`, &c.Owner)
		s.text(`,"group":"`, &c.Group)
		if entry.Claims = append(entry.Claims, c); !s.skip("}") {
			return nil
		}
	}
	if s != "}" {
		return nil
	}
	return entry
}

// A scanner is what is left of a line that has no escapes.
type scanner string

func (s *scanner) skip(prefix string) bool {
	rest, found := strings.CutPrefix(string(*s), prefix)
	*s = scanner(rest)
	return found
}

// text reads a string if opening, which ends in its quote, comes next.
func (s *scanner) text(opening string, value *string) bool {
	if !s.skip(opening) {
		return false
	}
	text, rest, closed := strings.Cut(string(*s), `"`)
	*value, *s = text, scanner(rest)
	return closed
}
