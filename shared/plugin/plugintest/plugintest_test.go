package plugintest

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// pairs edits lines of NAME=NUMBER, rightly unless it is given a fault.
type pairs struct{ fault string }

func pair(at kind.Address) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^` + at["name"] + `=(.*)\n`)
}

func (p pairs) Locate(options map[string]any, _ bool) (kind.Setting, error) {
	name, value := options["name"].(string), options["value"].(json.Number).String()
	setting := kind.Setting{Key: name, Address: kind.Address{"name": name}, Value: value}
	switch p.fault {
	case "no key":
		setting.Key = ""
	case "two keys for one place":
		setting.Key += value
	}
	return setting, nil
}

func (p pairs) Get(content []byte, at kind.Address) (string, bool, error) {
	match := pair(at).FindSubmatch(content)
	if match == nil || p.fault == "Get finds nothing" {
		return "", false, nil
	}
	return string(match[1]), true, nil
}

func (p pairs) Set(content []byte, at kind.Address, value string) ([]byte, error) {
	line := []byte(at["name"] + "=" + value + "\n")
	switch found := pair(at).Match(content); {
	case p.fault == "Set loses other lines":
		return line, nil
	case p.fault == "Set does nothing":
		return content, nil
	case p.fault == "Set always appends" || !found:
		return append(content, line...), nil
	}
	return pair(at).ReplaceAllLiteral(content, line), nil
}

func (p pairs) Remove(content []byte, at kind.Address) ([]byte, error) {
	if p.fault == "Remove does nothing" {
		return content, nil
	}
	return pair(at).ReplaceAllLiteral(content, nil), nil
}

var cases = []Case{
	{Name: "added", Options: map[string]any{"name": "a", "value": 1}, Before: "b=2\n", After: "b=2\na=1\n"},
	{Name: "replaced", Options: map[string]any{"name": "a", "value": 3}, Before: "a=1\nb=2\n", After: "a=3\nb=2\n"},
	{Name: "already right", Options: map[string]any{"name": "b", "value": 2}, Before: "b=2\n", After: "b=2\n"},
}

func TestASoundEditorPasses(t *testing.T) { Run(t, pairs{}, cases...) }

func TestEachFaultBreaksItsRule(t *testing.T) {
	for _, test := range []struct {
		fault string
		c     Case
		rule  string
	}{
		{"no key", cases[0], "check mode: "},
		{"Set does nothing", cases[0], "check mode: "},
		{"Set always appends", cases[0], "check mode: "},
		{"Set loses other lines", cases[0], "idempotence: after the first apply"},
		{"Get finds nothing", cases[0], "drift: "},
		{"two keys for one place", cases[0], "other settings: "},
		{"Remove does nothing", cases[0], "revert: "},
		{"Remove does nothing", cases[1], "absent: "},
	} {
		if err := conforms(t, pairs{test.fault}, test.c, cases); err == nil || !strings.HasPrefix(err.Error(), test.rule) {
			t.Errorf("%s: got %v, want %s...", test.fault, err, test.rule)
		}
	}
}
