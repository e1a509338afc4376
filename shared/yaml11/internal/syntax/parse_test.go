package syntax

import (
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// scalars returns the tag and text of each scalar in the data.
func scalars(data string) ([]string, error) {
	source, err := Decode([]byte(data))
	if err != nil {
		return nil, err
	}
	var found []string
	var collect func(*yaml.Node)
	collect = func(n *yaml.Node) {
		if n.Kind == yaml.ScalarNode {
			found = append(found, Tag(n)+n.Value)
		}
		for _, child := range n.Content {
			collect(child)
		}
	}
	for root, err := range Parse(source.Text) {
		if err != nil {
			return nil, err
		}
		collect(root)
	}
	return found, nil
}

func TestParseTakesWhatLibyamlTakes(t *testing.T) {
	for input, want := range map[string][]string{
		"[http://x/a?b=c, why ?]":     {"http://x/a?b=c", "why ?"},
		"- [a?]\n- ? k\n  : v\n":      {"a?", "k", "v"},
		"[a?, {? k : v}]":             {"a?", "k", "v"},
		`["a\/b", 'a\/b', "a\\/b"]`:   {"a/b", `a\/b`, `a\/b`},
		"%YAML 1.2\n---\na":           {"a"},
		"first\n---\n[a?b]\n---\nend": {"first", "a?b", "end"},
		"- ! 12\n- a ! b\n":           {"!12", "a ! b"},
	} {
		if got, err := scalars(input); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v; want %q", input, got, err, want)
		}
	}
}

func TestErrorsPointAtTheFault(t *testing.T) {
	for input, want := range map[string]string{
		"a: b: c":                     "1:5: mapping values are not allowed",
		"a:\n  b: 1\n  c: 2\n d: 3\n": "4:2: did not find expected key while parsing a block mapping that starts on line 1",
		"a: 1\nb: [x,\n  y\nc: 2\n":   "4:2: did not find expected ',' or ']' while parsing a flow sequence that starts on line 2",
		"a: 1\nb: 'open\n":            "3:1: found unexpected end of stream while scanning a quoted scalar that starts on line 2",
		"a: 1\nb\nc: 2\n":             "2:1: could not find expected ':'",
		"a:\n\tb: 1":                  "2:1: found character that cannot start any token; YAML is indented with spaces",
		"a: 1\nb: *.txt":              "2:4: did not find expected alphabetic or numeric character",
		"```yaml\na: 1":               "1:1: found character that cannot start any token: `; quote",
		"a:\u00A01\nb: 2":             "2:2: mapping values are not allowed in this context; a no-break space",
		"// note\n{\"a\": 1}":         "2:5: mapping values are not allowed in this context; a comment starts with #",
		"a: 1\nb: *x":                 "2:4: unknown anchor 'x' referenced; define it first",
		"a: 1\nb: 2\n\t\nc: 3\n":      "3:1: found a tab character that violates indentation; YAML is indented",
		"a: 1\nb: [::1]\nc: 3\n":      "2:1: did not find expected node content",
		"a: \"x\"# c\nb: c: d":        "2:1: mapping values are not allowed",
		"a: {{ b }}/c":                "1:11: did not find expected key; if a value starts with {{, quote",
		"a: [x?y]\nb: c: d":           "2:5: mapping values are not allowed",
		"a: 1\r\né: \x01":             "2:4: control characters are not allowed",
		"a: 1\nb: caf\xe9":            "2:7: byte 0xE9 is not valid UTF-8",
		"\xff\xfea\x00b":              "1:2: the UTF-16 text has half a character",
		"\xfe\xff\x00a\xd8\x00":       "1:2: the UTF-16 text has half a character",
	} {
		if _, err := scalars(input); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", input, err, want)
		}
	}
}

func TestEncodeRestoresTheBytes(t *testing.T) {
	for _, data := range []string{"é", "\uFEFFé", "\xff\xfe\x3d\xd8\x00\xde", "\xfe\xff\x00\xe9"} {
		source, err := Decode([]byte(data))
		if got := string(source.Encode(source.Text)); err != nil || got != data {
			t.Errorf("%q: got %q, %v", data, got, err)
		}
	}
}
