package yaml11

import (
	"strings"
	"testing"
)

func TestCore12FollowsTheSyntaxOfYAML12(t *testing.T) {
	for input, want := range map[string]string{
		"{ ?foo: bar, a: 1 }":                 `{"?foo":"bar","a":1}`,
		"[?x]":                                `["?x"]`,
		"key: &an:chor value":                 `{"key":"value"}`,
		"- |+\n   ":                           `["\n"]`,
		"a: |\n  x\n   ":                      `{"a":"x\n \n"}`,
		"a: 1\n\t\nb: [::1]":                  `{"a":1,"b":["::1"]}`,
		"- ! 12\n- &a [1]\n- *a":              `["12",[1],[1]]`,
		"%FUTURE a\n%YAML 1.3 # c\n---\na: 1": `{"a":1}`,
		"--- |\n %YAML 1.2\n":                 `"%YAML 1.2\n"`,
		`a: "x"# as libyaml allows`:           `{"a":"x"}`,
	} {
		got, err := mustLoad(t, input, Core12).JSON(Core12)
		if err != nil || string(got) != want {
			t.Errorf("%q: got %s, %v; want %s", input, got, err, want)
		}
	}
}

func TestCore12ReportsTheFaultThatBothParsersRefuse(t *testing.T) {
	for _, input := range []string{"a: [::1]\nb: c: d", "a: \"x\"# c\nb: c: d"} {
		if _, err := Load("f", []byte(input), Core12); err == nil || !strings.HasPrefix(err.Error(), "f:2:") {
			t.Errorf("%q: got %v", input, err)
		}
	}
}

func TestJSONRefusesBinaryDataThatItWouldAlter(t *testing.T) {
	for _, d := range []Dialect{Spec, Ansible, Kubernetes, Core12} {
		for _, input := range []string{"a: !!binary /w==", "!!binary /w==: a"} {
			if got, err := mustLoad(t, input, d).JSON(d); err == nil || !strings.Contains(err.Error(), "base64") {
				t.Errorf("%s, %s: got %s, %v", d, input, got, err)
			}
		}
	}
}

func TestABlockScalarNeverSwallowsTheNextDocument(t *testing.T) {
	if documents, err := Load("f", []byte("--- |\ntext: x\n---\na: 1\n"), Core12); err == nil && len(documents) < 2 {
		t.Errorf("got the one document %q", documents[0].Root.Text)
	}
}
