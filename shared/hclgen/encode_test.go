package hclgen_test

import (
	"encoding/json"
	"flag"
	"math"
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

// TestMain seeds the property tests; -rapid.seed picks another seed.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestEncode(t *testing.T) {
	for name, c := range map[string]struct {
		value any
		want  string
	}{
		"templates stay text":    {"${A} %{b}", `"$${A} %%{b}"`},
		"no final newline":       {"x\ny", `"x\ny"`},
		"whole lines":            {"x\n  y\n", "<<-EOT\n  x\n    y\nEOT\n"},
		"all lines indented":     {"  x\n  y\n", "<<EOT\n  x\n  y\nEOT\n"},
		"the marker in the text": {"x\n EOT\n", "<<-EOT2\n  x\n   EOT\nEOT2\n"},
		"CRLF":                   {"x\r\ny\r\n", `"x\r\ny\r\n"`},
		"control characters":     {"\x1b\x00\u0085\U000e0001", `"\u001b\u0000\u0085\U000e0001"`},
		"short list":             {[]any{1, true, nil, "a", 0.1}, `[1, true, null, "a", 0.1]`},
		"a number's spelling":    {json.Number("1.50"), "1.50"},
		"a float beyond int64":   {big.NewFloat(math.Ldexp(1, 70)), "1180591620717411303424"},
		"a huge number":          {parseNumber("1e100000"), "1e+100000"},
		"list of objects":        {[]any{map[string]any{"a": 1}, map[string]any{}}, "[\n  {\n    a = 1\n  },\n  {},\n]"},
		"heredocs in a list":     {[]any{"a\nb\n", "c\nd\n", []any{}}, "[\n  <<-EOT\n    a\n    b\n  EOT\n  ,\n  <<-EOT\n    c\n    d\n  EOT\n  ,\n  [],\n]"},
		"keys that need quotes": {
			map[string]any{"for": 1, "app.kubernetes.io/name": 2, "1a": 3, "\ufeffk": 4, "if": 5},
			"{\n  \"1a\"                     = 3\n  \"app.kubernetes.io/name\" = 2\n  \"for\"                    = 1\n" +
				"  if                       = 5\n  \"\\ufeffk\"                = 4\n}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := hclgen.Encode(c.value)
			if err != nil {
				t.Fatal(err)
			}
			wantText(t, got, c.want)
		})
	}
}

func TestEncodeRefusesWhatHCLWouldAlter(t *testing.T) {
	var deep any
	for range 300 {
		deep = []any{deep}
	}
	for want, value := range map[string]any{
		"at a[1]: HCL cannot carry this text exactly: it is not in Unicode normal form C": map[string]any{"a": []any{1, "e\u0301"}},
		`key "e\u0301"`:             map[string]any{"e\u0301": 1},
		"not valid UTF-8":           "\xff",
		"infinity or NaN":           math.NaN(),
		"write infinity":            new(big.Float).SetInf(false),
		"exponent is too large":     parseNumber("1e9000000"),
		"not a decimal number":      json.Number("0x10"),
		"nested more than 200":      deep,
		"a []string has no form in": []string{"a"},
	} {
		_, err := hclgen.Encode(value)
		wantError(t, err, want)
	}
}

func TestAnyValueParsesBackToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkRoundTrip(t, anyValue(3).Draw(t, "value"))
	})
}

func FuzzEncodeText(f *testing.F) {
	f.Add("$${a}\n%{b}\n")
	f.Add("\u0301a\n\u00a0b\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := hclgen.Encode(text); err == nil {
			checkRoundTrip(t, map[string]any{text: []any{text, text}})
		}
	})
}

func checkRoundTrip(t rapid.TB, value any) {
	text, err := hclgen.Encode(value)
	if err != nil {
		t.Fatal(err)
	}
	source := []byte("x = " + text + "\n")
	if formatted := hclwrite.Format(source); string(formatted) != string(source) {
		t.Fatalf("not formatted:\n%s", cmp.Diff(string(formatted), string(source)))
	}
	file, diags := hclsyntax.ParseConfig(source, "value.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%v in:\n%s", diags, source)
	}
	got, diags := file.Body.(*hclsyntax.Body).Attributes["x"].Expr.Value(nil)
	if diags.HasErrors() {
		t.Fatalf("%v in:\n%s", diags, source)
	}
	// Go strings are compared, since making a cty value would normalise the expectation too.
	if diff := cmp.Diff(value, fromCty(got), cmp.Comparer(func(a, b *big.Float) bool { return a.Cmp(b) == 0 })); diff != "" {
		t.Fatalf("%s\nfrom:\n%s", diff, source)
	}
}

func anyText() *rapid.Generator[string] {
	piece := rapid.OneOf(
		rapid.SampledFrom([]string{"${", "%{", "$", "%", "{", "}", "~", `"`, `\`, "for", "null", "EOT", "#", "/*", " ", "  ", "\t", "\n", "\n", "\n", "a"}),
		rapid.SampledFrom([]string{"\n", " ", "$", "é", "\u0301", "\u00a0", "\r", "\x00", "\x1b", "\ufeff", "\u2028", "\ufffd"}),
		rapid.StringN(0, 2, -1),
	)
	return rapid.Custom(func(t *rapid.T) string {
		text := strings.Join(rapid.SliceOfN(piece, 0, 10).Draw(t, "pieces"), "")
		return norm.NFC.String(text + rapid.SampledFrom([]string{"", "\n", "\n b\n"}).Draw(t, "end"))
	})
}

func anyValue(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		anyText().AsAny(),
		rapid.SampledFrom([]any{nil, true, false}),
		rapid.Map(rapid.Float64(), big.NewFloat).Filter(func(f *big.Float) bool { return !f.IsInf() }).AsAny(),
		rapid.Map(rapid.StringMatching(`-?[0-9]{1,80}(\.[0-9]{1,40})?(e-?[0-9]{1,3})?`), parseNumber).AsAny(),
	}
	if depth > 0 {
		key := rapid.OneOf(anyText(), rapid.SampledFrom([]string{"for", "if", "null", "true", "a-b"}))
		kinds = append(kinds,
			rapid.SliceOfN(anyValue(depth-1), 0, 4).AsAny(),
			rapid.MapOfN(key, anyValue(depth-1), 0, 4).AsAny(),
		)
	}
	return rapid.OneOf(kinds...)
}

func parseNumber(text string) *big.Float {
	return cty.MustParseNumberVal(text).AsBigFloat()
}

func fromCty(value cty.Value) any {
	switch {
	case value.IsNull():
		return nil
	case value.Type() == cty.String:
		return value.AsString()
	case value.Type() == cty.Number:
		return value.AsBigFloat()
	case value.Type() == cty.Bool:
		return value.True()
	case value.Type().IsTupleType():
		list := []any{}
		for _, item := range value.AsValueSlice() {
			list = append(list, fromCty(item))
		}
		return list
	}
	object := map[string]any{}
	for key, item := range value.AsValueMap() {
		object[key] = fromCty(item)
	}
	return object
}
