package state

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

// testdata/version1.json has every field, and must open whole in every release.
func TestVersion1IsWrittenBackByteForByte(t *testing.T) {
	want, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	saved := "\ufeff" + strings.TrimSpace(strings.ReplaceAll(string(want), "\n", "\r\n"))
	for _, data := range [][]byte{want, []byte(saved)} {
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
		`{}`:                                  `no "resources"`,
		`{"resources": []} {}`:                "after top-level value",
		`{"new": 1, "version": 2}`:            "upgrade ensure",
		`{"version": 4, "lineage": "x"}`:      "Terraform's own state",
		"\xff\xfe{\x00":                       "UTF-16",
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

func FuzzScanAgreesWithDecode(f *testing.F) {
	full, _ := os.ReadFile("testdata/version1.json")
	var plain File
	claim := Claim{Manager: "m", Kind: "line", Key: "k", Digest: "d", Mode: "0644", Owner: "o", Group: "g"}
	plain.Update(map[string]*Entry{"/a": {Path: "/a", Type: TypeFile, Claims: []Claim{claim, claim}}, `/b"`: {Path: `/b"`, Type: TypeDir}})
	for _, seed := range [][]byte{full, plain.Bytes()} {
		if f.Add(seed); scan(seed) == nil {
			f.Fatalf("scan does not take what Bytes writes:\n%s", seed)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if fast := scan(data); fast != nil {
			if slow, err := decode(data); err != nil || !bytes.Equal(fast.Bytes(), slow.Bytes()) {
				t.Errorf("scan gives\n%s\nbut decode differs: %v", fast.Bytes(), err)
			}
		}
	})
}
