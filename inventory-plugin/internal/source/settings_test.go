package source

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A setting under a wrong name would be ignored in silence.
func TestEverySettingIsOneOfAnsibles(t *testing.T) {
	t.Parallel()
	type definition struct {
		Default any
		INI     []struct{ Section, Key string }
		Env     []struct{ Name string }
	}
	lab := testlab.New(t)
	var base map[string]json.RawMessage
	var plugins struct {
		Plugins struct {
			Inventory map[string]map[string]json.RawMessage
		}
	}
	for kind, target := range map[string]any{"base": &base, "inventory": &plugins} {
		if err := json.Unmarshal([]byte(lab.MustRun("ansible-config", "list", "--type", kind, "--format", "json").Stdout), target); err != nil {
			t.Fatal(err)
		}
	}
	byVariable := map[string]definition{}
	// The base's come last, since the YAML plugin shares a variable with them.
	for _, definitions := range []map[string]json.RawMessage{plugins.Plugins.Inventory["yaml"], base} {
		for _, raw := range definitions {
			var d definition
			if json.Unmarshal(raw, &d) == nil && len(d.Env) > 0 {
				byVariable[d.Env[len(d.Env)-1].Name] = d
			}
		}
	}
	for _, s := range append(slices.Collect(maps.Values(followed)), unsupported...) {
		d := byVariable[s.variable]
		var keys []string
		for _, ini := range d.INI {
			keys = append(keys, ini.Section+"."+ini.Key)
		}
		if s.variable == "ANSIBLE_INVENTORY_PLUGIN_EXTS" {
			keys = keys[min(1, len(keys)):] // its first key is the base's
		}
		if diff := cmp.Diff(keys, s.keys); diff != "" {
			t.Errorf("%s: -ansible +ours\n%s", s.variable, diff)
		}
		usual := strings.ReplaceAll(strings.Trim(fmt.Sprint(d.Default), "[]"), " ", ",")
		if s.usual != "" && !strings.Contains(usual, "{{") && usual != s.usual {
			t.Errorf("%s: the default is %s, not %s", s.variable, usual, s.usual)
		}
	}
}
