package fields

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// object reads JSON that is written with single quotes.
func object(t *testing.T, text string) (decoded map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(strings.ReplaceAll(text, "'", `"`)), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestDiffGivesPathsThatParse(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{`{'status': 1, 'metadata': {'generation': 1}}`, `{'status': 2, 'metadata': {'generation': 2}}`, ``},
		{`{}`, `{'data': {'a.b': '', 'c': ''}}`, `data["a.b"] data.c`},
		{`{}`, `{'emptyDir': {}}`, `emptyDir`},
		{`{'a': {'b': 1}}`, `{'a': 1}`, `a`},
		{`{'l': [1, 2]}`, `{'l': [1, 3, 4]}`, `l[1] l[2]`},
		{`{'l': [{'name': 'a', 'v': 1}, {'name': 'b'}]}`, `{'l': [{'name': 'c', 'v': 1}, {'name': 'a', 'v': 2}]}`, `l[name=c] l[name=a].v l[name=b]`},
		{`{'l': [{'name': 'a'}, {'name': 'b'}]}`, `{'l': [{'name': 'b'}, {'name': 'a'}]}`, `l`},
		{`{'l': [{'name': 'a', 'v': 1}, {'name': 'a'}]}`, `{'l': [{'name': 'a', 'v': 2}, {'name': 'a'}]}`, `l[0].v`},
	} {
		var paths []string
		for _, change := range Diff(object(t, c.before), object(t, c.after)) {
			paths = append(paths, change.Path)
			if _, err := ParsePath(change.Path); err != nil {
				t.Errorf("%s: %v", change.Path, err)
			}
		}
		if got := strings.Join(paths, " "); got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.before, c.after, got, c.want)
		}
	}
}

func TestParsePathRefusesMalformedPaths(t *testing.T) {
	for _, text := range []string{"", "a.", "a..b", "a[", "a[-1]", "a[b]", `a["b]`, "a/b", "[0]", "a[0]b"} {
		if path, err := ParsePath(text); err == nil {
			t.Errorf("%q gave %v", text, path)
		}
	}
}

func fieldSet(t *testing.T, text string) *fieldpath.Set {
	t.Helper()
	set := fieldpath.NewSet()
	if err := set.FromJSON(strings.NewReader(strings.ReplaceAll(text, "'", `"`))); err != nil {
		t.Fatal(err)
	}
	return set
}

func TestIgnore(t *testing.T) {
	const container = `{'f:l': {'k:{\'name\':\'b\'}': {'f:v': {}}}}`
	for name, c := range map[string]struct{ path, desired, live, ours, others, want string }{
		"ours alone":         {"a", `{'a': 1}`, `{'a': 2}`, `{'f:a': {}}`, `{}`, `{'a': 2}`},
		"another's":          {"a", `{'a': 1}`, `{'a': 2}`, `{}`, `{'f:a': {}}`, `{}`},
		"removed by others":  {"a", `{'a': 1}`, `{}`, `{}`, `{}`, `{}`},
		"no longer declared": {"s.a", `{}`, `{'s': {'a': 2}}`, `{'f:s': {'f:a': {}}}`, `{}`, `{'s': {'a': 2}}`},
		"never ours":         {"s.a", `{}`, `{'s': {'a': 2}}`, `{}`, `{}`, `{}`},
		"shared subtree":     {"s", `{'s': {'a': 1}}`, `{'s': {'a': 1, 'b': 2}}`, `{'f:s': {'f:a': {}}}`, `{'f:s': {'f:b': {}}}`, `{'s': {'a': 1, 'b': 2}}`},
		"in an atomic list":  {"l[0].v", `{'l': [{'v': 1}]}`, `{'l': [{'v': 2}]}`, `{}`, `{'f:l': {}}`, `{'l': [{'v': 2}]}`},
		"every item, by name": {"l[*].v",
			`{'l': [{'name': 'new', 'v': 1}, {'name': 'a', 'v': 1}, {'name': 'b', 'v': 1}]}`,
			`{'l': [{'name': 'b', 'v': 3}, {'name': 'a', 'v': 2}]}`, `{}`, container,
			`{'l': [{'name': 'new', 'v': 1}, {'name': 'a', 'v': 2}, {'name': 'b'}]}`},
		"another item": {"l[name=b].v", `{'l': [{'name': 'a', 'v': 1}]}`, `{'l': [{'name': 'a', 'v': 2}]}`, `{}`, `{}`, `{'l': [{'name': 'a', 'v': 1}]}`},
	} {
		path, err := ParsePath(c.path)
		if err != nil {
			t.Fatal(err)
		}
		desired := object(t, c.desired)
		Ignore(desired, object(t, c.live), path, Owners{Ours: fieldSet(t, c.ours), Others: fieldSet(t, c.others)})
		if diff := cmp.Diff(object(t, c.want), desired); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
