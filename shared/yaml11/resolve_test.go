package yaml11

import (
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// cell writes a reading as the tables below do.
func cell(text string, d Dialect) string {
	s, err := Resolve(text, d)
	switch {
	case err != nil:
		return "error"
	case s.Kind == String && s.String() == text:
		return "s"
	case s.Kind == String:
		return `"` + s.String() + `"`
	}
	return s.String()
}

// In this table "s" is a string that equals its source.
const dialectTable = `
scalar        | spec        | ansible     | kubernetes  | terraform   | cloudformation | 1.2
y             | true        | s           | true        | true        | s           | s
N             | false       | s           | false       | false       | s           | s
yes           | true        | true        | true        | true        | true        | s
YES           | true        | true        | true        | true        | true        | s
no            | false       | false       | false       | false       | false       | s
NO            | false       | false       | false       | false       | false       | s
On            | true        | true        | true        | true        | true        | s
off           | false       | false       | false       | false       | false       | s
oN            | s           | s           | s           | s           | s           | s
tRUE          | s           | s           | s           | s           | s           | s
~             | null        | null        | null        | null        | null        | null
12345         | 12345       | 12345       | 12345       | 12345       | 12345       | 12345
030071        | 12345       | 12345       | 12345       | 30071       | 12345       | 30071
0x3039        | 12345       | 12345       | 12345       | 12345       | 12345       | 12345
3:25:45       | 12345       | 12345       | s           | s           | 12345       | s
0300          | 192         | 192         | 192         | 300         | 192         | 300
017           | 15          | 15          | 15          | 17          | 15          | 17
0644          | 420         | 420         | 420         | 644         | 420         | 644
08            | s           | s           | 8           | 8           | s           | 8
012345678901  | s           | s           | 12345678901 | 12345678901 | s           | 12345678901
012345670123  | 1402433619  | 1402433619  | 1402433619  | 12345670123 | 1402433619  | 12345670123
0o17          | s           | s           | 15          | 15          | s           | 15
0x1F          | 31          | 31          | 31          | 31          | 31          | 31
-0x1F         | -31         | -31         | -31         | s           | -31         | s
0X1F          | s           | s           | 31          | s           | s           | s
0B1           | s           | s           | 1           | s           | s           | s
0b1           | 1           | 1           | 1           | s           | 1           | s
0x_           | error       | error       | s           | s           | error       | s
1_000         | 1000        | 1000        | 1000        | s           | 1000        | s
+12,345       | s           | s           | s           | s           | s           | s
1e3           | s           | s           | 1000        | 1000        | s           | 1000.0
1e+3          | s           | s           | 1000        | 1000        | s           | 1000.0
1.0e3         | s           | s           | 1000        | 1000        | s           | 1000.0
1.0e+3        | 1000.0      | 1000.0      | 1000        | 1000        | 1000.0      | 1000.0
123e456       | s           | s           | s           | 1.23e+458   | s           | .inf
12e99999999   | s           | s           | s           | 12e99999999 | s           | .inf
1.10          | 1.1         | 1.1         | 1.1         | 1.1         | 1.1         | 1.1
-.5           | -0.5        | s           | -0.5        | -0.5        | s           | -0.5
1.2.3         | s           | s           | s           | s           | s           | s
.             | s           | s           | s           | s           | s           | s
22:22         | 1342        | 1342        | s           | s           | 1342        | s
8080:22       | 484822      | 484822      | s           | s           | 484822      | s
80:80         | s           | s           | s           | s           | s           | s
0:30          | s           | s           | s           | s           | s           | s
03:25:45      | s           | s           | s           | s           | s           | s
1:30.5        | 90.5        | 90.5        | s           | s           | 90.5        | s
0:30.5        | 30.5        | 30.5        | s           | s           | 30.5        | s
.inf          | .inf        | .inf        | error       | .inf        | .inf        | .inf
-.Inf         | -.inf       | -.inf       | error       | -.inf       | -.inf       | -.inf
.nan          | .nan        | .nan        | error       | error       | .nan        | .nan
2001-12-14    | 2001-12-14  | 2001-12-14  | s           | "2001-12-14T00:00:00Z" | s | s
2001-1-2      | s           | s           | s           | "2001-01-02T00:00:00Z" | s | s
2001-12-14 21:59:43 | 2001-12-14T21:59:43 | 2001-12-14T21:59:43 | s | "2001-12-14T21:59:43Z" | s | s
2001-13-45    | error       | error       | s           | s           | s           | s
=             | s           | error       | s           | s           | s           | s
<<            | s           | error       | s           | s           | s           | s
THIRTY        | THIRTY      | THIRTY      | 1.2345678901234568e+29 | THIRTY | THIRTY | THIRTY`

func TestResolveInEveryDialect(t *testing.T) {
	table := strings.ReplaceAll(dialectTable, "THIRTY", "123456789012345678901234567890")
	for _, row := range strings.Split(table, "\n")[2:] {
		cells := strings.Split(row, "|")
		text := strings.TrimSpace(cells[0])
		for i, d := range Dialects() {
			if got, want := cell(text, d), strings.TrimSpace(cells[i+1]); got != want {
				t.Errorf("%s in %s: got %s, want %s", text, d, got, want)
			}
		}
	}
}

func TestResolveGivesRuleAndGoValue(t *testing.T) {
	tests := []struct {
		text  string
		rule  Rule
		value any
	}{
		{"", RuleNull, nil},
		{"on", RuleBool, true},
		{"-1_000", RuleDecimal, int64(-1000)},
		{"0300", RuleOctal, int64(192)},
		{"0x10000000000000000", RuleHex, new(big.Int).Lsh(big.NewInt(1), 64)},
		{"0b101", RuleBinary, int64(5)},
		{"-3:25:45", RuleBase60, int64(-12345)},
		{"1.5", RuleFloat, 1.5},
		{"1.5e+3", RuleExponent, 1500.0},
		{"2001-12-14 21:59:43.10 -5", RuleTimestamp, time.Date(2001, 12, 15, 2, 59, 43, 1e8, time.UTC)},
		{"=", RuleReservedKey, "="},
		{"10.0.0.1", RuleString, "10.0.0.1"},
	}
	for _, tt := range tests {
		s, err := Resolve(tt.text, Spec)
		sameInt := cmp.Comparer(func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
		if err != nil || s.Rule != tt.rule || s.Text != tt.text || !cmp.Equal(s.Value(), tt.value, sameInt) {
			t.Errorf("%q: got %#v by rule %s, %v; want %#v by rule %s", tt.text, s.Value(), s.Rule, err, tt.value, tt.rule)
		}
		if s.Rule.Reason() == "" {
			t.Errorf("rule %s has no reason", s.Rule)
		}
	}
}

func TestResolveExplainsRefusals(t *testing.T) {
	tests := []struct {
		text    string
		dialect Dialect
		want    string
	}{
		{"2001-13-45", Ansible, "Ansible cannot read 2001-13-45: it has the form of a date"},
		{strings.Repeat("1", 4301), Ansible, "at most 4300 digits"},
		{strings.Repeat("1", maxNumberLength+1), Spec, "at most 65536 characters"},
		{"1" + strings.Repeat(":00", 200) + ".5", Ansible, "too large"},
		{"1e99999999999", Terraform, "exponent is too large"},
		{"1", "k8s", `unknown dialect "k8s": expected spec, ansible, kubernetes`},
	}
	for _, tt := range tests {
		if _, err := Resolve(tt.text, tt.dialect); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", abbreviate(tt.text), err, tt.want)
		}
	}
}

// The data is github.com/perlpunk/yaml-test-schema: input to [type, value, dump].
func TestAgreesWithPublishedSchemas(t *testing.T) {
	symbols := strings.NewReplacer("inf-neg()", "-.inf", "inf()", ".inf", "nan()", ".nan", "()", "")
	kinds := map[string]Kind{"null": Null, "bool": Bool, "int": Int, "float": Float, "inf": Float, "nan": Float, "str": String}
	for file, d := range map[string]Dialect{"schema-yaml11.json": Spec, "schema-core.json": Core12} {
		data, err := os.ReadFile(filepath.Join(testlab.Corpus(t, "yaml"), file))
		if err != nil {
			t.Fatal(err)
		}
		var entries map[string][3]string
		if err := json.Unmarshal(data, &entries); err != nil || len(entries) == 0 {
			t.Fatalf("%s has %d entries: %v", file, len(entries), err)
		}
		for input, entry := range entries {
			got, want := mustLoad(t, "--- "+input, d), symbols.Replace(entry[1])
			if got.Kind != kinds[entry[0]] || got.String() != want && (got.Kind != Float || !sameNumber(got.String(), want)) {
				t.Errorf("%s in %s: got %s %s, want %s %s", input, d, got.Kind, got, entry[0], want)
			}
		}
	}
}

func FuzzResolve(f *testing.F) {
	for _, seed := range seedScalars {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range Dialects() {
			s, err := Resolve(text, d)
			if s.Text != text || s.Rule.Reason() == "" {
				t.Fatalf("%s: got text %q and rule %q", d, s.Text, s.Rule)
			}
			SurpriseInValue("version", &Node{Scalar: s, Plain: true}, d)
			SurpriseInKey(&Node{Scalar: s, Plain: true}, d)
			if err != nil || s.Kind != Int && s.Kind != Bool && s.Kind != Timestamp {
				continue
			}
			// What we print must read back as the same value.
			if again, err := Resolve(s.String(), Spec); len(text) < 1000 && (err != nil || again.String() != s.String()) {
				t.Fatalf("%s: %s reads back as %s, %v", d, s, again, err)
			}
		}
	})
}
