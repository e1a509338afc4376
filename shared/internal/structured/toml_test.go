package structured

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"
)

func TestTOMLIsReadAsTheLibrarysDecoderReadsIt(t *testing.T) {
	keys := rapid.SampledFrom([]string{"a", "b", "a.b", `"a".c`, "a.b.c", "b.a"})
	values := rapid.SampledFrom([]string{"1", "-0", "+1_0", "0x1f", "0o7", "0b1", "1.5e3", "'x'", "true", "[]", "[{}]", "{}", "{b = 1}", "{b.c = 1, b.d = 2}",
		"01", "1__0", "1.", "-0x1", "9223372036854775808", "1e999", "{b = 1, b = 2}", "{b = {}, b.c = 2}"})
	line := rapid.Custom(func(t *rapid.T) string {
		form := rapid.SampledFrom([]string{"K = V", "[K]", "[[K]]"}).Draw(t, "form")
		return strings.NewReplacer("K", keys.Draw(t, "key"), "V", values.Draw(t, "value")).Replace(form) + "\n"
	})
	python := startOracle(t)
	rapid.Check(t, func(t *rapid.T) {
		for _, lines := range rapid.SliceOfN(rapid.SliceOfN(line, 1, 4), 10, 10).Draw(t, "documents") {
			text, want := strings.Join(lines, ""), map[string]any{}
			d, err := Parse(Format{Name: TOML}, []byte(text))
			switch fault := toml.Unmarshal([]byte(text), &want); {
			case fault == nil && err != nil:
				t.Fatalf("%s is refused: %v", text, err)
			case err != nil:
				continue
			case fault != nil: // Readers differ on a dotted key that adds to a header's parent.
				want = python.read(t, Format{Name: TOML}, text)
			}
			if got := d.root.toValue(); Canonical(got) != Canonical(must(DecodeJSON(string(must(json.Marshal(want))(t))))(t)) {
				t.Fatalf("%s reads as %v, want %v", text, got, want)
			}
		}
	})
}
