package pattern

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

var trials = flag.Int("trials", 30_000, "how many patterns to generate")

// A trial has what this package made of a pattern. Python prints those that it sees otherwise.
type trial struct {
	Pattern, Text, Template string
	Flags
	First, All *string
}

const judge = `
import json, re, sys, warnings
warnings.simplefilter("error")
for c in json.load(open(sys.argv[1])):
    given = str.encode if c["Bytes"] else str
    shown = (lambda text: text.hex()) if c["Bytes"] else (lambda text: text.encode().hex())
    try:
        pattern = re.compile(given(c["Pattern"]), re.M * c["Multiline"] | re.S * c["DotAll"])
        match = pattern.search(given(c["Text"]))
        first = match and shown(match.expand(given(c["Template"])))
        same = first == c["First"] and (c["All"] is None or c["All"] == shown(pattern.sub(given(c["Template"]), given(c["Text"]))))
    except Exception as error:
        first, same = error, False
    if not same:
        print(c, first)
`

func TestWhatIsMatchedIsMatchedAsInPython(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	var sequence func(depth int) string
	sequence = func(depth int) (pattern string) {
		for range 1 + r.IntN(3) {
			if depth > 0 && r.IntN(3) == 0 {
				pattern += pick("(", "(", "(", "(?:", "(?=", "(?!", "(?P<n>") + sequence(depth-1) + pick(")", ")", "|)", "|"+sequence(0)+")")
			} else {
				pattern += pick("a", "a", "b", "B", ".", ".", " ", "é", "^", "$", `\w`, `\W`, `\s`, `\S`, `\d`, `\D`, `\b`, `\A`, `\Z`, `\n`, `\-`, "|", "{", "}", "]", "#",
					"[ab]", "[^a]", "[A-b]", `[^\W1]`, `[\s-]`, "[]a]", "[^]]", "[a-é]", "[+--]", "[b-a]", `[\w-a]`, `[\]^]`)
			}
			pattern += pick("", "", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,}?", "{2,1}")
		}
		return pattern
	}
	hex := func(text string) *string { return new(fmt.Sprintf("%x", text)) }

	var all []trial
	for range *trials {
		c := trial{Pattern: pick("", "", "", "(?i)", "(?ms)") + sequence(2), Template: pick(`<\g<0>>`, `<\g<0>>`, `<\1>`, `\1|\2`, `\g<n>\n\.`)}
		c.Bytes, c.Multiline, c.DotAll = r.IntN(2) == 0, r.IntN(2) == 0, r.IntN(4) == 0
		for range r.IntN(8) {
			c.Text += pick("a", "a", "a", "b", "b", "A", " ", "\n", "1", "_", "]", "{", "-", "é", pick("É", "\x1c", "\u00a0", "٣", "²", "\u0301", "—", "‿", "\u212a", "€", "Ⓐ"))
		}
		p, err := Compile(c.Pattern, c.Flags)
		if err != nil {
			continue
		}
		match, err := p.Search(c.Text)
		if match != nil {
			var first string
			first, err = match.Expand(c.Template)
			c.First = hex(first)
		}
		if replaced, _, err := p.ReplaceAll(c.Text, c.Template); err == nil {
			c.All = hex(replaced)
		}
		if err == nil {
			all = append(all, c)
		}
	}
	if len(all) < *trials/5 {
		t.Fatalf("only %d patterns were accepted", len(all))
	}
	lab := testlab.New(t)
	encoded, _ := json.Marshal(all)
	if out := lab.MustRun("python3", "-c", judge, lab.Write("trials", string(encoded))); out.Stdout != "" {
		t.Errorf("of %d, Python differs on:\n%.5000s", len(all), out)
	}
}
