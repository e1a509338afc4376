package yaml11

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

func mustLoad(t *testing.T, text string, d Dialect) *Node {
	t.Helper()
	document, err := LoadOne("test.yml", []byte(text), d)
	if err != nil {
		t.Fatalf("loading %q: %v", abbreviate(text), err)
	}
	return document.Root
}

func TestLoadGivesWhatTheConsumerSees(t *testing.T) {
	const merge = "b: &b {x: 1}\nm: {x: 2, <<: *b}"
	tests := []struct {
		dialect     Dialect
		input, want string
	}{
		{Ansible, "mode: 0755", `{"mode":493}`},
		{Ansible, "port: 22:22", `{"port":1342}`},
		{Kubernetes, "port: 22:22", `{"port":"22:22"}`},
		{Ansible, "v: 1.10", `{"v":1.1}`},
		{Ansible, "on: 1", `{"true":1}`},
		{Kubernetes, "on: 1", `{"true":1}`},
		{Terraform, "on: 1", `{"true":1}`},
		{Core12, "on: 1", `{"on":1}`},
		{Spec, `["0300", "12345", 'yes']`, `["0300","12345","yes"]`},
		{Ansible, `["0300", "12345", 'yes']`, `["0300","12345","yes"]`},
		{CloudFormation, `["0300", "12345", 'yes']`, `["0300","12345","yes"]`},
		{Ansible, "- |-\n  12\n- >-\n  no\n", `["12","no"]`},
		{Spec, "[!!str 1, !!int '0300', !!float 1, !!bool 'y']", `["1",192,1.0,true]`},
		{Ansible, "z: 1\na: 2\nm: 3", `{"z":1,"a":2,"m":3}`},
		{Ansible, "", `null`},
		{Ansible, "a=1", `"a=1"`},
		{Ansible, "# nothing\n", `null`},

		{Ansible, `{"a": 1e3}`, `{"a":1000.0}`},
		{Ansible, "# note\n" + `{"a": 1e3}`, `{"a":"1e3"}`},
		{Ansible, "\uFEFF{\n\t\"a\": \"\\ud83d\\ude00\"}", `{"a":"😀"}`},
		{Spec, `{"a": 1e3}`, `{"a":"1e3"}`},
		{Kubernetes, `{"a": 1e3, "b": "\ud83d\ude00\/"}`, `{"a":1000,"b":"😀/"}`},
		{Ansible, `{"a": [1,], b: 2}`, `{"a":[1],"b":2}`},

		{Ansible, merge, `{"b":{"x":1},"m":{"x":2}}`},
		{Spec, merge, `{"b":{"x":1},"m":{"x":2}}`},
		{Terraform, merge, `{"b":{"x":1},"m":{"x":1}}`},
		{Kubernetes, merge, `{"b":{"x":1},"m":{"x":1}}`},
		{Core12, merge, `{"b":{"x":1},"m":{"x":2,"<<":{"x":1}}}`},
		{Ansible, "<<: [{x: first}, {x: second}]", `{"x":"first"}`},
		{Kubernetes, "[&a 1, &a 2, *a]", `[1,2,2]`},

		{Ansible, "[http://x/a?b=c]", `["http://x/a?b=c"]`},

		{Ansible, "a: !vault |\n  $ANSIBLE_VAULT\n", `{"a":{"__ansible_vault":"$ANSIBLE_VAULT\n"}}`},
		{Ansible, "a: !vault-encrypted x", `{"a":{"__ansible_vault":"x"}}`},
		{Ansible, "a: !unsafe {k: ['{{ x }}', 1]}\nb: x", `{"a":{"k":[{"__ansible_unsafe":"{{ x }}"},1]},"b":"x"}`},
		{Ansible, `a: !unsafe "0300"`, `{"a":192}`},
		{Ansible, `[{"__ansible_vault": "x", "dropped": 1}, {"__ansible_unsafe": "y"}]`, `[{"__ansible_vault":"x"},{"__ansible_unsafe":"y"}]`},
		{CloudFormation, "[!Ref 0300, !Sub '${a}', !GetAtt a.b.c, !If [c, 010, no]]", `[{"Ref":"0300"},{"Fn::Sub":"${a}"},{"Fn::GetAtt":["a","b.c"]},{"Fn::If":["c",8,false]}]`},
		{CloudFormation, "AWSTemplateFormatVersion: 2010-09-09", `{"AWSTemplateFormatVersion":"2010-09-09"}`},
	}
	for _, tt := range tests {
		got, err := mustLoad(t, tt.input, tt.dialect).JSON(tt.dialect)
		if err != nil || string(got) != tt.want {
			t.Errorf("%s, %q:\n got %s, %v\nwant %s", tt.dialect, tt.input, got, err, tt.want)
		}
	}
}

func TestNodesKeepSourceAndPosition(t *testing.T) {
	describe := func(n *Node) string {
		return fmt.Sprintf("%d:%d %s %q plain=%t tag=%s", n.Line, n.Column, n.Kind, n.Text, n.Plain, n.Tag)
	}
	yaml := mustLoad(t, "é: 0644\nlist:\n  - '0644'\n  - !Ref x\n", Spec)
	json := mustLoad(t, "{\"é\": 1.10,\r\n  \"v\": {\"__ansible_vault\": \"x\"}}", Ansible)
	got := []string{
		describe(yaml.Pairs[1].Key), describe(yaml.Get("é")), describe(yaml.Get("list")),
		describe(yaml.Get("list").Items[0]), describe(yaml.Get("list").Items[1]),
		describe(json.Get("é")), describe(json.Get("v")),
	}
	want := []string{
		`2:1 string "list" plain=true tag=`, `1:4 int "0644" plain=true tag=`, `3:3 sequence "" plain=false tag=`,
		`3:5 string "0644" plain=false tag=`, `4:5 string "x" plain=true tag=!Ref`,
		`1:7 float "1.10" plain=true tag=`, `2:8 string "x" plain=false tag=!vault`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if yaml.Get("absent").Get("deeper") != nil {
		t.Error("Get found an entry that is not there")
	}
}

func TestLoadReadsAStream(t *testing.T) {
	for input, want := range map[string][]any{
		"a: 1\n--- # note\n...\n--- [x]\n": {map[string]any{"a": int64(1)}, nil, []any{"x"}},
		`{"a": 1} {"b": 1.5}`:              {map[string]any{"a": int64(1)}, map[string]any{"b": 1.5}},
		"a\n---\n[b?c]\n":                  {"a", []any{"b?c"}},
	} {
		documents, err := Load("", []byte(input), Kubernetes)
		var got []any
		for _, document := range documents {
			got = append(got, document.Root.Value())
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", input, err, diff)
		}
	}
}

func TestLoadReportsDuplicates(t *testing.T) {
	var wide strings.Builder
	for i := range 40 {
		fmt.Fprintf(&wide, "k%d: 0\n", i)
	}
	tests := []struct {
		dialect Dialect
		input   string
		entries int
		want    []string
	}{
		{Ansible, "a: 1\nb: 2\na: 3", 2, []string{`duplicate key "a": it is already set on line 1`}},
		{Ansible, "1: a\nyes: b", 1, []string{`duplicate key "yes": it is the same key as "1" on line 1`}},
		{Ansible, "1: a\n'1': b", 2, nil},
		{Spec, "1: a\nyes: b", 2, nil},
		{Kubernetes, "on: a\ny: b", 1, []string{`duplicate key "y": it is the same key as "on" on line 1`}},
		{Kubernetes, `{"a": 1, "a": 2}`, 1, []string{`duplicate key "a": it is already set on line 1`}},
		{Ansible, "<<: {a: 1}\na: 2", 1, nil},
		{Ansible, "<<: {a: 1}\nb: 2\nb: 3", 2, []string{`duplicate key "b": it is already set on line 2`}},
		{Ansible, wide.String() + "k30: 1", 40, []string{`duplicate key "k30": it is already set on line 31`}},
	}
	for _, tt := range tests {
		document, err := LoadOne("", []byte(tt.input), tt.dialect)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, duplicate := range document.Duplicates {
			got = append(got, duplicate.String())
		}
		if len(document.Root.Pairs) != tt.entries || !cmp.Equal(got, tt.want) {
			t.Errorf("%s, %q: got %d entries and %q", tt.dialect, abbreviate(tt.input), len(document.Root.Pairs), got)
		}
	}
	if got := mustLoad(t, "a: 1\na: 2", Ansible).Get("a").Value(); got != int64(2) {
		t.Errorf("the last value should win, got %v", got)
	}
}

func TestLoadReadsFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "a: 0300\nb: |\n  é😀\n  x\nc: 1\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	asUTF16 := func(order binary.AppendByteOrder) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune("\uFEFF" + crlf)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	want := mustLoad(t, clean, Ansible)
	for name, input := range map[string]string{
		"BOM": "\uFEFF" + clean, "CRLF": crlf, "no final newline": strings.TrimSpace(clean),
		"UTF-16LE": asUTF16(binary.LittleEndian), "UTF-16BE": asUTF16(binary.BigEndian),
	} {
		if diff := cmp.Diff(want, mustLoad(t, input, Ansible), cmp.AllowUnexported(Scalar{})); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// aliasChain defines each anchor by a format whose operand is the last alias.
func aliasChain(levels int, first, format string) string {
	text := "a0: &a0 " + first + "\n"
	for i := 1; i < levels; i++ {
		text += fmt.Sprintf("a%d: &a%d ", i, i) + fmt.Sprintf(format, fmt.Sprintf("*a%d", i-1)) + "\n"
	}
	return text
}

func TestLoadRefuses(t *testing.T) {
	tenfold := "[" + strings.Repeat("%[1]s,", 10) + "]"
	tests := []struct {
		dialect     Dialect
		input, want string
	}{
		{Ansible, "a: &x 1\nb: &x 2", "f.yml:2:4: anchor &x is already defined on line 1"},
		{Ansible, "a: 1\n---\nb: 2", "f.yml:3:1: expected one document"},
		{Ansible, "a: {{ x }}", "f.yml:1:5: a mapping cannot be a key; if this is a {{ template }}, quote"},
		{Ansible, "a:\n  - =", "f.yml:2:5: Ansible cannot read ="},
		{Ansible, "a: !Ref x", "f.yml:1:4: the tag !Ref is unknown to Ansible"},
		{Ansible, "a: !vault [x]", "f.yml:1:4: !vault expects a scalar"},
		{Ansible, "a: !!omap [1]", "f.yml:1:4: !!omap expects each item"},
		{Spec, "a: !!int x", `f.yml:1:4: YAML 1.1 cannot read "x" as !!int`},
		{Spec, "a: !!binary '*'", "f.yml:1:4: !!binary expects base64"},
		{Spec, "? [a]\n: 1", "f.yml:1:3: a sequence cannot be a key"},
		{Spec, "<<: 1", "f.yml:1:5: << expects a mapping"},
		{Spec, "&a [*a]", "f.yml:1:5: alias *a is inside the value"},
		{Spec, "&a x\n---\n*a", "f.yml:3:1: alias *a has no anchor in this document"},
		{Terraform, "<<: [{a: 1}]", "f.yml:1:5: Terraform merges one mapping"},
		{Kubernetes, "~: 1", "f.yml:1:1: Kubernetes cannot use null as a key"},
		{CloudFormation, "[&a 1, *a]", "f.yml:1:8: CloudFormation does not allow aliases"},
		{CloudFormation, "<<: {a: 1}", "f.yml:1:1: CloudFormation does not allow merge keys"},
		{Ansible, `{"a": 1 "b": 2}`, "f.yml:1:12: did not find expected ',' or '}'"},

		{Ansible, aliasChain(30, "x", tenfold), "aliases expand past the limit"},
		{Ansible, aliasChain(30, "{a: 1}", "{<<: "+tenfold+"}"), "aliases expand past the limit"},
		{Ansible, aliasChain(5, strings.Repeat("x", 100_000), tenfold), "aliases expand past the limit"},
		{Ansible, aliasChain(maxDepth+1, "x", "[%s]"), "nesting is deeper than the limit of 500"},
		{Ansible, strings.Repeat("[", 501) + strings.Repeat("]", 501), "f.yml:1:501: nesting is deeper"},
		{Ansible, strings.Repeat("{<<: ", 501) + "{}" + strings.Repeat("}", 501), "nesting is deeper"},
		{Ansible, strings.Repeat("[", 1_000_000), "exceeded max depth"},
		{Ansible, string(make([]byte, MaxSize+1)), "larger than the limit of 64 MiB"},
	}
	for _, tt := range tests {
		_, err := LoadOne("f.yml", []byte(tt.input), tt.dialect)
		if _, positioned := errors.AsType[*Error](err); !positioned || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s, %q:\n got %v\nwant %s", tt.dialect, abbreviate(tt.input), err, tt.want)
		}
	}
}

func TestAliasLimitLeavesRoomForLargeInventories(t *testing.T) {
	var text strings.Builder
	text.WriteString("defaults: &defaults\n")
	for i := range 100 {
		fmt.Fprintf(&text, "  var%d: %d\n", i, i)
	}
	for i := range 10_000 {
		fmt.Fprintf(&text, "host%d.example.com: *defaults\n", i)
	}
	if got := mustLoad(t, text.String(), Ansible).Get("host9999.example.com").Get("var99").Value(); got != int64(99) {
		t.Errorf("got %v, want 99", got)
	}
}

func TestLoadScalar(t *testing.T) {
	for source, want := range map[string]string{
		"0300": "int 192", `"0300"`: "string 0300", "!!str 1": "string 1", " 1 # one": "int 1", "": "null null",
		"=":       "Ansible cannot read =",
		"a: b":    `"a: b" is not a valid scalar: mapping values`,
		"[1]":     `"[1]" is not a scalar`,
		"1\nb: 2": `"1\nb: 2" is not a scalar`,
	} {
		s, err := LoadScalar(source, Ansible)
		got := fmt.Sprint(s.Kind, " ", s)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", source, got, want)
		}
	}
}

func TestJSONRefusesInfinity(t *testing.T) {
	_, err := mustLoad(t, "a:\n  - .inf", Ansible).JSON(Ansible)
	if want := "line 2, column 5: .inf is the number .inf, which JSON cannot hold"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range structures {
		f.Add([]byte(seed))
	}
	f.Add([]byte("\xff\xfea\x00:\x00 \x001\x00"))
	f.Add([]byte(`[a?b, "\/"]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, d := range Dialects() {
			documents, err := Load("f", data, d)
			if fault, ok := errors.AsType[*Error](err); err != nil && (!ok || fault.Line < 1 || fault.Column < 1) {
				t.Fatalf("%s: the error has no position: %v", d, err)
			}
			for _, document := range documents {
				if text, err := document.Root.JSON(d); err == nil && !json.Valid(text) {
					t.Fatalf("%s: invalid JSON: %s", d, text)
				}
			}
		}
	})
}
