package redact

import (
	"strings"
	"testing"
)

func TestMessage(t *testing.T) {
	secret := map[string]any{"kind": "Secret", "data": map[string]any{"pin": "MTI=", "quote": "YSJiCg=="}}
	custom := map[string]any{"kind": "Thing", "metadata": map[string]any{"name": "shop"},
		"spec": map[string]any{"app": "shop", "token": "s3cret", "port": int64(987654), "on": "a"}}
	for _, c := range []struct {
		object     map[string]any
		text, want string
	}{
		{secret, `12 or MTI= in 120`, `(hidden) or (hidden) in 120`},
		{secret, `denied: "a\"b\n"`, `denied: "(hidden)"`},
		{custom, `shop has a bad token: s3cret:987654`, `shop has a bad token: (hidden):(hidden)`},
		{nil, `[a: Invalid value: "x: y": short, b: Duplicate value: {"k":"v"}]`, `[a: Invalid value: (hidden): short, b: Duplicate value: (hidden)]`},
		{nil, `a: Invalid value: core.Pod{Env:[]core.Var{{Value:"x: y"}}}: field is immutable`, `a: Invalid value: (hidden): field is immutable`},
		{nil, ".a: expected string, got &value.valueUnstructured{Value:map[string]interface {}{\"k\":1}}\n.b: wrong", ".a: expected string, got another type\n.b: wrong"},
	} {
		if got := Message(c.text, c.object); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestLongMessageKeepsBothEnds(t *testing.T) {
	got := Message("spec: "+strings.Repeat("é", 5000)+": field is immutable", nil)
	if len(got) > maxMessage+5 || !strings.HasPrefix(got, "spec: ") || !strings.HasSuffix(got, "immutable") {
		t.Errorf("got %d bytes: %s", len(got), got)
	}
}
