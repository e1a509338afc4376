package main

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

func oneOf(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "piece") }

// A sample is a well-formed file whose values are known without parsing it.
type sample struct {
	content []byte
	values  map[[2]string]string
	// empty holds the sections that have a header and no key.
	empty map[string]bool
}

var (
	sections = []string{"", "db", "caf\xe9"}
	keys     = []string{"port", "Port", "a b", "x:y"}
)

func drawValue(t *rapid.T) string {
	return oneOf(t, "1", "a=b", "a;b", `"a ; b"`, "#fff", "\xff", "é")
}

func drawSample(t *rapid.T) sample {
	s := sample{values: map[[2]string]string{}, empty: map[string]bool{}}
	var lines []string
	for _, section := range sections[:rapid.IntRange(0, len(sections)).Draw(t, "sections")] {
		if section != "" {
			lines, s.empty[section] = append(lines, "["+section+"]"+oneOf(t, "", " ", " ; \xe9")), true
		}
		for _, key := range keys {
			if rapid.Bool().Draw(t, "filler") {
				lines = append(lines, oneOf(t, "", " ", "; port = 0", "  # [db]"))
			}
			if rapid.Bool().Draw(t, "present") {
				value := drawValue(t)
				s.values[[2]string{section, key}], s.empty[section] = value, false
				lines = append(lines, oneOf(t, "", "\t", "  ")+key+oneOf(t, "=", " = ", "   =\t")+value+oneOf(t, "", "  ", " ; why", "\t# why"))
			}
		}
	}
	end := oneOf(t, "\n", "\r\n")
	s.content = []byte(oneOf(t, "", bom) + strings.Join(lines, end) + oneOf(t, "", end))
	return s
}

func TestSetChangesOneValueAndCanBeUndoneToTheByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, value := drawSample(t), drawValue(t)
		place := [2]string{oneOf(t, sections...), oneOf(t, keys...)}
		at := kind.Address{"section": place[0], "key": place[1]}
		original, existed := s.values[place]

		edited, err := editor{}.Set(s.content, at, value)
		if err != nil {
			t.Fatalf("%q: %v", s.content, err)
		}
		s.values[place] = value
		for _, section := range sections {
			for _, key := range keys {
				want, wanted := s.values[[2]string{section, key}]
				if got, found, err := (editor{}).Get(edited, kind.Address{"section": section, "key": key}); got != want || found != wanted || err != nil {
					t.Fatalf("[%s] %s in %q is %q, %t, %v; want %q", section, key, edited, got, found, err, want)
				}
			}
		}

		undone, err := editor{}.Remove(edited, at)
		if existed {
			undone, err = editor{}.Set(edited, at, original)
		}
		// A header that had no key goes with the one that was added.
		if err != nil || !bytes.Equal(undone, s.content) && !s.empty[place[0]] {
			t.Fatalf("%q became %q and then %q, %v", s.content, edited, undone, err)
		}
	})
}

func TestAnyBytesGiveAnErrorOrAnEditThatHolds(t *testing.T) {
	noise := func(t *rapid.T, size int) string {
		piece := rapid.SampledFrom([]string{"a", "b", "[a]", "a=", "[", "]", "=", ":", " ", "\t", ";", "#", `"`, `\`, "\n", "\n", "\r", "\xff", bom})
		return strings.Join(rapid.SliceOfN(piece, 0, size).Draw(t, "noise"), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		content := []byte(noise(t, 30))
		setting, err := editor{}.Locate(values{"section": oneOf(t, "", "a"), "key": "a" + noise(t, 1), "value": noise(t, 2)}, false)
		if err != nil {
			return
		}
		at := setting.Address
		if once, err := (editor{}).Set(content, at, setting.Value); err == nil {
			got, found, _ := editor{}.Get(once, at)
			if twice, err := (editor{}).Set(once, at, setting.Value); !found || got != setting.Value || err != nil || !bytes.Equal(once, twice) {
				t.Fatalf("%q became %q (value %q) and then %q, %v", content, once, got, twice, err)
			}
		}
		if removed, err := (editor{}).Remove(content, at); err == nil {
			if _, found, _ := (editor{}).Get(removed, at); found {
				t.Fatalf("%q became %q, which still has the key", content, removed)
			}
		}
	})
}
