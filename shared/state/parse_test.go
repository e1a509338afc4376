package state

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// testdata/version1.json has every field, and must open whole in every release.
func TestVersion1IsWrittenBackByteForByte(t *testing.T) {
	want, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	saved := "\ufeff" + strings.TrimSpace(strings.ReplaceAll(string(want), "\n", "\r\n"))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(want)
	for _, data := range [][]byte{want, []byte(saved), wide} {
		file, err := Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Bytes(); !bytes.Equal(got, want) {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	entry := func(fields string) string { return `{"resources": [{` + fields + `}]}` }
	for text, words := range map[string]string{
		"":                                    "damaged",
		"{\n\"resources\": [\n{\"path\" 1}]}": "line 3",
		`{"resources": [`:                     "unexpected end",
		"Port 22\n":                           "not a state file",
		"resources: []\n":                     "not a state file",
		`{"log-level": "info"}`:               "not a state file",
		"\x00\x00":                            "damaged",
		`{"applied_at": ""}`:                  `no "resources"`,
		`{"resources": []} {}`:                "after top-level value",
		`{"new": 1, "version": 2}`:            "upgrade ensure",
		`{"version": 4, "lineage": "x"}`:      "Terraform's own state",
		entry(`"path": "a", "type": "dir"`):   "not absolute",
		entry(`"path": "/a", "type": "pipe"`): "expected file, dir or link",
		entry(`"path": "/a", "type": "file", "sha256": "abc"`):               "64 hexadecimal",
		entry(`"path": "/a", "type": "dir", "note": ""`):                     `resource 1: json: unknown field "note"`,
		entry(`"path": "/a", "type": "dir"}, {"path": "/a/", "type": "dir"`): "two entries",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q gives %v, want %q", text, err, words)
		}
	}
}

func TestUnderStopsAtTheDirectorysEdge(t *testing.T) {
	var file File
	entries := map[string]*Entry{}
	for _, path := range []string{"/", "/a", "/a-b", "/a/b", "/a/b/c", "/ab"} {
		entries[path] = &Entry{Path: path}
	}
	file.Update(entries)
	for dir, want := range map[string]string{"/a": "/a /a/b /a/b/c ", "/": "/ /a /a-b /a/b /a/b/c /ab "} {
		got := ""
		for entry := range file.Under(dir) {
			got += entry.Path + " "
		}
		if got != want {
			t.Errorf("under %s: %q, want %q", dir, got, want)
		}
	}
}

func TestLargeFileIsReadInPiecesAlike(t *testing.T) {
	entries := map[string]*Entry{}
	for i := range 3000 {
		path := fmt.Sprint("/srv/", i)
		entries[path] = &Entry{Path: path, Type: TypeFile, Claims: []Claim{{Manager: "m", Kind: "line", Key: entrySeparator}}}
	}
	want := new(File).With(entries).Bytes()
	if file := decodeInPieces(want); file == nil || !bytes.Equal(file.Bytes(), want) {
		t.Fatal("the file is not read back in pieces")
	}
	for damage, words := range map[[2]string]string{
		{`"/srv/999"`, `"/srv/1"`}:                                          "two entries",
		{`"/srv/999"`, `"/srv/999", "note": 1`}:                             "resource 3000: json: unknown field",
		{"}]}" + resourcesClose, "}]},\n    " + resourcesClose}:             "line 3006",
		{`{"path":"/srv/999"`, `{"path":"/x","type":"dir"}] [{"path":"/y"`}: "line 3004",
	} {
		_, err := Parse(bytes.Replace(want, []byte(damage[0]), []byte(damage[1]), 1))
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q gives %v, want %q", damage[1], err, words)
		}
	}
}

func FuzzWhatParsesIsWrittenBackWhole(f *testing.F) {
	full, _ := os.ReadFile("testdata/version1.json")
	f.Add(full)
	f.Add([]byte(`{"resources": [{"path": "/b/", "type": "dir"}, {"path": "/a", "type": "link", "claims": []}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil {
			return
		}
		again, err := Parse(file.Bytes())
		if err != nil || !bytes.Equal(again.Bytes(), file.Bytes()) {
			t.Errorf("%s is not read back: %v", file.Bytes(), err)
		}
	})
}
