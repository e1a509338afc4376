package value_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

var literalCases = map[string]string{
	"1": "1", "0300": `"0300"`, "0o300": "192", "1.10": "1.1", "True": "true", "true": `"true"`, "1,2": "[1, 2]", "1 # c": "1",
	`{"a": (1, None)}`: `{"a": [1, null]}`, `"a" 'b\x41'`: `"abA"`, "1+2j": `"(1+2j)"`, "12e03456": "Infinity", "{{ x }}": `"{{ x }}"`,
}

func TestParseLiteral(t *testing.T) {
	for text, want := range literalCases {
		if got, err := value.ParseLiteral(text); err != nil || value.Brief(got) != want {
			t.Errorf("%s gives %s, %v; want %s", text, value.Brief(got), err, want)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	if _, err := value.ParseLiteral(strings.Repeat("[", 1_000_000)); err == nil {
		t.Error("no error")
	}
}

func FuzzAValueSurvivesBeingWrittenBack(f *testing.F) {
	for text := range literalCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := value.ParseLiteral(text)
		written := value.Repr(first)
		if err != nil || !utf8.ValidString(text) || strings.Contains(written, "inf") {
			return
		}
		if second, err := value.ParseLiteral(written); err != nil || value.Repr(second) != written {
			t.Errorf("%q gives %s, which gives %s, %v", text, written, value.Repr(second), err)
		}
	})
}
