package kind

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func decode(text string) (Spec, error) {
	var list List
	if err := json.Unmarshal([]byte("["+text+"]"), &list); err != nil {
		return nil, err
	}
	return list[0], nil
}

func TestDecodesWhatPlaybooksSendAndEncodesItBack(t *testing.T) {
	at := Common{Path: "p"}
	for text, want := range map[string]Spec{
		`{"kind": "file", "dest": "p", "content": "", "mode": 420, "owner": null, "backup": "yes"}`: &File{
			Common: at, Content: new(""), Attrs: Attrs{Mode: "0644"}, Write: Write{Backup: true}},
		`{"kind": "line", "path": "p", "line": 8080, "regex": "a", "create": "no", "owner": 0}`: &Line{
			Common: at, Line: "8080", Regexp: "a", Part: Part{Create: new(false), Attrs: Attrs{Owner: "0"}}},
		`{"kind": "tree", "path": "p", "src": "s", "exclude": "*.log", "dir_mode": 1533}`: &Tree{
			Common: at, Source: "s", Exclude: []string{"*.log"}, DirMode: "2775"},
		`{"kind": "ini", "path": "p", "section": "s"}`: &Custom{Common: at, Name: "ini", Values: map[string]any{"section": "s"}},
	} {
		got, err := decode(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("%s: %v\n%s", text, err, diff)
		}
		again, err := Decode(Encode(got))
		if diff := cmp.Diff(want, again); err != nil || diff != "" {
			t.Errorf("%s, encoded and decoded: %v\n%s", text, err, diff)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for text, words := range map[string]string{
		`"kind": "mode", "mode": 644`:                                     `could mean "0644" or, as YAML reads a leading zero, "01204"; quote`,
		`"kind": "mode", "mode": 400`:                                     "quote the mode",
		`"kind": "mode"`:                                                  "at least one of mode, owner and group",
		`"kind": "dir", "ownr": "a"`:                                      `did you mean "owner"`,
		`"kind": "dir", "dest": "b"`:                                      "give only one",
		`"kind": "dir", "state": "directory"`:                             "expected one of present, absent, forgotten",
		`"kind": "dir", "takeover": "maybe"`:                              "expected true or false",
		`"kind": "file"`:                                                  "exactly one of content",
		`"kind": "file", "content": 1.10`:                                 "quote it",
		`"kind": "file", "content": {"a": 1}`:                             "to_json",
		`"kind": "file", "content_base64": "!"`:                           "base64",
		`"kind": "file", "content": "", "validate": "true"`:               "must hold %s",
		`"kind": "file", "content": "", "validate": "cat %s | grep x"`:    "no shell",
		`"kind": "line", "line": "p\nq"`:                                  "line end",
		`"kind": "line", "line": "a", "regexp": "("`:                      "not a regular expression",
		`"kind": "line", "line": "a", "key": "a", "regexp": "a"`:          "only one of key and regexp",
		`"kind": "line", "line": "\\1", "regexp": "a", "backrefs": true`:  "group 1",
		`"kind": "block", "content": ""`:                                  `"name": is required`,
		`"kind": "block", "content": "", "name": "a", "marker": "# same"`: "{mark}",
		`"kind": "../x"`:                                                  "cannot name a plugin",
		`"kind": "DIR"`:                                                   `did you mean "dir"`,
		`"line": "a"`:                                                     `"kind": is required`,
	} {
		if _, err := decode(`{"path": "p", ` + text + "}"); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s gives %v, want %q", text, err, words)
		}
	}
}

func TestSpecsAreMadeWithoutAnEngine(t *testing.T) {
	for _, name := range []string{"dir", "file", "line", "mode", "block", "link", "tree"} {
		if _, isCustom := New(name).(*Custom); isCustom || !slices.Contains(Names(), name) {
			t.Errorf("%s is not built in", name)
		}
	}
}
