package structured

import (
	"os"
	"slices"
	"testing"
)

// fuzzEdits checks that no text crashes an edit, that reading changes no byte,
// and that an edit which succeeds reads back.
func fuzzEdits(f *testing.F, formats ...Format) {
	for _, entry := range must(os.ReadDir("testdata/samples"))(f) {
		if Detect(entry.Name(), "").Name == formats[0].Name {
			f.Add(sample(f, entry.Name()), "a.b", `"text"`, uint8(0))
			f.Add(sample(f, entry.Name()), "new", `{"a": [1, {"b": "c\nd"}]}`, uint8(3))
		}
	}
	f.Fuzz(func(t *testing.T, text, keyText, valueText string, choice uint8) {
		format := formats[int(choice)%len(formats)]
		d, err := Parse(format, []byte(text))
		if err != nil {
			return
		}
		if got := string(must(d.Bytes())(t)); got != text {
			t.Fatalf("reading changed %q to %q", text, got)
		}
		key, keyErr := SplitKey(keyText)
		value, valueErr := DecodeJSON(valueText)
		if keyErr != nil || valueErr != nil {
			return
		}
		if d.root.shape == mapping && len(d.root.children) > 0 && choice%2 == 1 {
			key[0] = d.root.children[int(choice/2)%len(d.root.children)].name
		}
		if other := must(Parse(format, []byte(text)))(t); format.CheckKey(key) == nil {
			_, _ = other.Remove(key)
			_, _ = other.Bytes()
		}
		change, err := d.Set(key, value)
		if err != nil {
			return
		}
		result, err := d.Bytes()
		if err != nil {
			return
		}
		d = must(Parse(format, result))(t)
		if !slices.ContainsFunc(must(d.Get(key))(t), func(got any) bool { return Canonical(got) == Canonical(value) }) {
			t.Fatalf("%s does not read back from %q", key, result)
		}
		if change.Added {
			_ = d.Retract(key, change.Base)
		} else if change.Replaced {
			_ = d.Restore(key, change.Previous)
		}
	})
}

func FuzzJSON(f *testing.F) { fuzzEdits(f, Format{Name: JSON}) }
func FuzzYAML(f *testing.F) { fuzzEdits(f, Format{Name: YAML}) }
func FuzzTOML(f *testing.F) { fuzzEdits(f, Format{Name: TOML}) }

func FuzzINI(f *testing.F) {
	fuzzEdits(f, Format{INI, ""}, Format{INI, git}, Format{INI, mysql}, Format{INI, php}, Format{INI, samba}, Format{INI, systemd}, Format{INI, ""})
}
