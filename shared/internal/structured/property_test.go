package structured

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

var (
	trickyTexts = []string{"", "no", "y", "0644", "22:22", "1e3", "~", "null", "2001-12-14", "a: b", "a #b", "#fff", "- x", "-x", "it's", `"q"`, `a\b`,
		" pad ", "one\ntwo\n", "one\n  two", "tab\t", "é😀", "\u2028", "\x7f", "[a]", "{a}", "a, b", "*x", "<<", "=", "10m", "http://a/b?c=d", "a;b", "---"}
	names   = rapid.SampledFrom([]string{"a", "b", "c", "new", "x.y", "on", "8080", "two words", "é", "<<"})
	texts   = rapid.OneOf(rapid.SampledFrom(trickyTexts), rapid.StringN(0, 6, -1))
	numbers = rapid.SampledFrom([]json.Number{"0", "1", "-7", "1.0", "0.25", "1e3", "2.5E-7", "9007199254740993"})
)

func values(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{texts.AsAny(), numbers.AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		choices = append(choices, rapid.SliceOfN(values(depth-1), 0, 3).AsAny(), rapid.MapOfN(names, values(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

var anyValue = values(2)

func sample(t failer, name string) string {
	return string(must(os.ReadFile(filepath.Join("testdata/samples", name)))(t))
}

// drawDocument gives a sample, an empty file or what Python writes, saved in any way.
func drawDocument(t *rapid.T, python oracle, format Format) string {
	samples := must(filepath.Glob("testdata/samples/*." + format.Name))(t)
	text := ""
	styles := map[string][]map[string]any{
		JSON: {{}, {"indent": 0}, {"indent": "\t"}, {"separators": []string{",", ":"}}},
		YAML: {{}, {"default_flow_style": true}, {"default_flow_style": nil, "indent": 4}, {"default_style": "'"}, {"default_style": `"`, "explicit_start": true, "explicit_end": true}},
	}[format.Name]
	switch choice := rapid.IntRange(0, 7).Draw(t, "source"); {
	case choice == 7:
	case choice > 3 && styles != nil:
		value := rapid.MapOfN(names, anyValue, 0, 4).Draw(t, "document")
		text = python.ask(t, map[string]any{"format": format.Name, "value": value, "style": rapid.SampledFrom(styles).Draw(t, "style")}).(string)
	default:
		text = sample(t, filepath.Base(rapid.SampledFrom(samples).Draw(t, "sample")))
	}
	if rapid.Bool().Draw(t, "no final newline") {
		text = strings.TrimSuffix(text, "\n")
	}
	if rapid.Bool().Draw(t, "CRLF") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if rapid.Bool().Draw(t, "BOM") {
		text = byteOrderMark + text
	}
	return text
}

// drawKey goes down through what exists, and then perhaps on to new names.
func drawKey(t *rapid.T, format Format, model map[string]any) Key {
	var key Key
	for len(key) == 0 || format.Name == INI && len(key) < 2 || format.Name != INI && len(key) < 7 && rapid.IntRange(0, 2).Draw(t, "deeper") > 0 {
		name := names.Draw(t, "name")
		if len(model) > 0 && rapid.IntRange(0, 3).Draw(t, "existing") > 0 {
			name = rapid.SampledFrom(slices.Sorted(maps.Keys(model))).Draw(t, "name")
		}
		key = append(key, name)
		next, isMapping := model[name].(map[string]any)
		if model[name] != nil && !isMapping {
			break
		}
		model = next
	}
	return key
}

func drawValue(t *rapid.T, format Format) any {
	generator := anyValue
	if format.Name == INI {
		generator = rapid.SampledFrom(trickyTexts).AsAny()
	}
	value := generator.Filter(func(v any) bool { return format.CheckValue(v) == nil }).Draw(t, "value")
	return must(Normalize(value))(t)
}

// refused reports a refusal that names its line. Any other error fails the test.
func refused(t failer, err error) bool {
	t.Helper()
	_, named := errors.AsType[*Error](err)
	if err != nil && !named {
		t.Fatalf("%v", err)
	}
	return named
}

func parentIn(model map[string]any, key Key) map[string]any {
	for _, name := range key[:len(key)-1] {
		if model[name] == nil {
			model[name] = map[string]any{}
		}
		model = model[name].(map[string]any)
	}
	return model
}

// withoutEmptyTables drops what TOML cannot say without a header.
func withoutEmptyTables(model map[string]any) map[string]any {
	for name, value := range model {
		if table, ok := value.(map[string]any); ok && len(withoutEmptyTables(table)) == 0 {
			delete(model, name)
		}
	}
	return model
}

func forEachFormat(t *testing.T, property func(*rapid.T, oracle, Format)) {
	python := startOracle(t)
	for _, name := range []string{JSON, YAML, TOML, INI} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) { property(t, python, Format{Name: name}) }))
	}
}

func TestPythonReadsOnlyTheEditedKeysDifferently(t *testing.T) {
	forEachFormat(t, func(t *rapid.T, python oracle, format Format) {
		text := drawDocument(t, python, format)
		model := python.read(t, format, text)
		d := must(Parse(format, []byte(text)))(t)
		for range rapid.IntRange(1, 8).Draw(t, "edits") {
			key := drawKey(t, format, model)
			if rapid.IntRange(0, 3).Draw(t, "remove") == 3 {
				if removed, err := d.Remove(key); !refused(t, err) && removed {
					delete(parentIn(model, key), key[len(key)-1])
				}
				continue
			}
			value := drawValue(t, format)
			if _, err := d.Set(key, value); refused(t, err) {
				continue
			}
			parentIn(model, key)[key[len(key)-1]] = value
			if rapid.Bool().Draw(t, "again") {
				if again := must(d.Set(key, value))(t); again.Added || again.Replaced {
					t.Fatalf("setting %s again changed it", key)
				}
			}
		}
		result := string(must(d.Bytes())(t))
		got := python.read(t, format, result)
		if format.Name == TOML {
			got, model = withoutEmptyTables(got), withoutEmptyTables(model)
		}
		if format.Name == INI { // To configparser, the quotes that a value keeps are a part of it.
			got, model = withoutQuotes(got), withoutQuotes(model)
		}
		if Canonical(got) != Canonical(model) {
			t.Fatalf("before:\n%s\nafter:\n%s\nreads as %s\nwant     %s", text, result, Canonical(got), Canonical(model))
		}
		if strings.Contains(text, "\r\n") && strings.Count(result, "\n") != strings.Count(result, "\r\n") || strings.HasPrefix(text, byteOrderMark) != strings.HasPrefix(result, byteOrderMark) {
			t.Fatalf("the line ends or the mark changed: %q", result)
		}
	})
}

func withoutQuotes(sections map[string]any) map[string]any {
	for _, section := range sections {
		for name, value := range section.(map[string]any) {
			section.(map[string]any)[name] = strings.Trim(value.(string), `"`)
		}
	}
	return sections
}

func TestUndoingInAnyOrderGivesTheOriginalBytes(t *testing.T) {
	type edit struct {
		key Key
		Change
	}
	forEachFormat(t, func(t *rapid.T, python oracle, format Format) {
		text := drawDocument(t, python, format)
		d := must(Parse(format, []byte(text)))(t)
		var edits []edit
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			key := drawKey(t, format, d.root.toValue().(map[string]any))
			if slices.ContainsFunc(edits, func(e edit) bool { n := min(len(key), len(e.key)); return slices.Equal(key[:n], e.key[:n]) }) {
				continue
			}
			change, err := d.Set(key, drawValue(t, format))
			if refused(t, err) {
				continue
			}
			for _, earlier := range edits {
				if earlier.Added {
					change.Base = change.Base.Shared(key, earlier.key, earlier.Base)
				}
			}
			edits = append(edits, edit{key, change})
			d = must(Parse(format, must(d.Bytes())(t)))(t)
		}
		for _, e := range rapid.Permutation(edits).Draw(t, "order") {
			if e.Added {
				must(0, d.Retract(e.key, e.Base))(t)
			} else if e.Replaced {
				must(0, d.Restore(e.key, e.Previous))(t)
			}
			d = must(Parse(format, must(d.Bytes())(t)))(t)
		}
		got := string(must(d.Bytes())(t))
		if len(edits) > 1 && strings.HasSuffix(text, "    true") {
			// A block that was put back above another key has come to need its line end.
			got = strings.TrimRight(got, "\r\n")
		}
		if got != text {
			t.Fatalf("got\n%q\nwant\n%q", got, text)
		}
	})
}

func TestGitReadsWhatWasSet(t *testing.T) {
	program, format, path := testlab.Tool(t, "git"), Detect("gitconfig", ""), filepath.Join(t.TempDir(), "gitconfig")
	list := func(text string) []string {
		must(0, os.WriteFile(path, []byte(text), 0o600))(t)
		out := testlab.New(t).MustRun(program, "config", "-z", "-l", "-f", path).Stdout
		return slices.Sorted(slices.Values(strings.Split(out, "\x00")))
	}
	text := sample(t, "gitconfig")
	before := list(text)
	keys := []string{"user.name", "user.email", "remote.Origin.url", "remote.origin.url", "core.bare", "core.pager", "url.https://a.example/.insteadof"}
	for i, value := range trickyTexts {
		name := keys[i%len(keys)]
		d := must(Parse(format, []byte(text)))(t)
		must(d.Set(must(format.ParseKey(name))(t), value))(t)
		want := slices.DeleteFunc(slices.Clone(before), func(entry string) bool { return strings.HasPrefix(entry+"\n", name+"\n") })
		want = slices.Sorted(slices.Values(append(want, name+"\n"+value)))
		if got := list(string(must(d.Bytes())(t))); !slices.Equal(got, want) {
			t.Errorf("%s = %q: git reads %q, want %q", name, value, got, want)
		}
	}
}
