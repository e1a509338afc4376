package main

import (
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestScripts(t *testing.T) {
	testlab.RunScripts(t, "testdata", "ensure-inventory")
}

func wantOutput(t *testing.T, out testlab.Output, code int, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if out.Code != code || !strings.Contains(out.String(), part) {
			t.Errorf("want exit %d and %q, got exit %d:\n%s", code, part, out.Code, out)
		}
	}
}

func TestStaticExamples(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.Copy("examples/inventory", "e")
	fromINI, fromYAML := lab.MustRun("ensure-inventory", "-i", "e/ini", "--list"), lab.MustRun("ensure-inventory", "-i", "e/yaml", "--list")
	if fromINI != fromYAML {
		t.Errorf("INI gives\n%s\nbut YAML gives\n%s", fromINI, fromYAML)
	}
	wantOutput(t, fromINI, 0, `"http_port": 8443`)
	lab.MustRun("ensure-inventory", "lint", "e/ini")

	lab.Dir = lab.Path("e/machines")
	wantOutput(t, lab.Run("ensure-inventory", "report"), 0, "role_web        web1    192.0.2.10", "edge            proxy1  203.0.113.20")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	clean := map[string]string{
		"inv/a.ini":             "[web]\nw1 x=1\n[web:vars]\ny=é\n",
		"inv/b":                 "db:\n  hosts:\n    d1:\n      text: |-\n        a\n        b\n",
		"inv/c.json":            "{\"j\": {\"hosts\": {\"j1\":\n{\"f\": 1e3}}}}\n",
		"inv/d.tfstate":         "{\"version\": 4, \"resources\": [{\"type\": \"ensure_host\", \"name\": \"h\",\n\"instances\": [{\"attributes\": {\"name\": \"t1\"}}]}]}\n",
		"group_vars/all.yml":    "z: 1\n",
		".ensure-inventory.yml": "sources:\n  - inv\n",
	}
	list := func(save func(string) string) testlab.Output {
		for name, text := range clean {
			lab.Write(name, save(text))
		}
		return lab.Run("ensure-inventory", "-i", ".ensure-inventory.yml", "--list")
	}
	want := list(func(s string) string { return s })
	wantOutput(t, want, 0, `"y": "é"`, `"text": "a\nb"`, `"f": 1000.0`, `"t1"`, `"z": 1`)
	for name, save := range map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"BOM":              func(s string) string { return "\ufeff" + s },
		"no final newline": strings.TrimSpace,
		"UTF-16": func(s string) string {
			var out []byte
			for _, r := range "\ufeff" + s {
				out = append(out, byte(r), byte(r>>8))
			}
			return string(out)
		},
	} {
		if got := list(save); got != want {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestAFolderThatLinksToItselfIsRefused(t *testing.T) {
	t.Parallel()
	for _, link := range []string{"inv/loop", "inv/group_vars/all/loop"} {
		lab := testlab.New(t)
		lab.Write("inv/hosts", "h")
		lab.Write("inv/group_vars/all/a", "")
		if err := os.Symlink(".", lab.Path(link)); err != nil {
			t.Fatal(err)
		}
		wantOutput(t, lab.Run("ensure-inventory", "-i", "inv", "--list"), 1, "does a link lead back")
	}
}
