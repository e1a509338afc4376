package host_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestAnImportThatMatchesPlansNoChange(t *testing.T) {
	owners := fmt.Sprintf(`owner = "%d"; group = "%d"`, os.Getuid(), os.Getgid())
	cases := []struct{ kind, id, attributes string }{
		{"file", `"@/text"`, `path = "@/text"; content = "a\n"`},
		{"file", `"@/attrs"`, `path = "@/attrs"; content = "a\n"; mode = "644"; ` + owners},
		{"file", `"@/encoded"`, `path = "./encoded"; content_base64 = "YQo="; mode = "u=rw,go=r"`},
		{"file", `"@/binary"`, `path = "@/binary"; content_base64 = "/wA="`},
		{"file", `"@/empty"`, `path = "@/empty"; content = ""`},
		{"file", `"@/private"`, `path = "@/private"; content = "a\n"; mode = "0600"`},
		{"file", `jsonencode({ path = "@/copy", source = "src/a" })`, `path = "@/copy"; source = "src/a"`},
		{"dir", `"@/src"`, `path = "@/src"`},
		{"mode", `"@/mode"`, `path = "@/mode"; mode = "0644"`},
		{"line", `"@/parts:Port"`, `path = "@/parts"; line = "Port 22"`},
		{"line", `"@/parts:export A"`, `path = "@/parts"; line = "export A=1"; key = "export A"`},
		{"line", `jsonencode({ path = "@/parts", regexp = "^#?Ban" })`, `path = "@/parts"; line = "Banner none"; regexp = "^#?Ban"`},
		{"block", `"@/parts:b"`, `path = "@/parts"; name = "b"; content = "x"`},
		{"file", `"@/notepad"`, `path = "@/notepad"; content = "\ufeffa\r\nb"`},
		{"line", `"@/windows:Port"`, `path = "@/windows"; line = "Port 22"`},
		{"block", `"@/windows:b"`, `path = "@/windows"; name = "b"; content = "x\ny\n"`},
		{"link", `"@/link"`, `path = "@/link"; target = "text"`},
		{"tree", `jsonencode({ path = "@/tree", source = "src" })`, `path = "@/tree"; source = "src"`},
	}
	withBoth(t, func(t *testing.T, l lab) {
		files := map[string]string{
			"text": "a\n", "attrs": "a\n", "encoded": "a\n", "binary": "\xff\x00", "empty": "", "private": "a\n", "copy": "a\n", "mode": "",
			"notepad": "\ufeffa\r\nb", "windows": "\ufeffPort 22\r\n# BEGIN ensure b\r\nx\r\ny\r\n# END ensure b",
			"src/a": "a\n", "tree/a": "a\n", "parts": "Port 22\nexport A=1\nBanner none\n# BEGIN ensure b\nx\n# END ensure b\n",
		}
		l.writeAll(files)
		for name := range files {
			l.chmod(name, 0o644)
		}
		l.chmod("private", 0o600)
		l.must(os.Symlink("text", l.Path("link")))
		config := `output "text" { value = ensure_file.n0.content }`
		for i, c := range cases {
			config += fmt.Sprintf("\nimport {; to = ensure_%[1]s.n%[2]d; id = %[3]s; }\nresource \"ensure_%[1]s\" \"n%[2]d\" {; %[4]s; }", c.kind, i, c.id, c.attributes)
		}
		l.config(config)
		unwritten := l.watch("text", "attrs", "private", "parts", "link", "tree/a")
		l.wantSaid(l.Apply(), fmt.Sprintf("%d imported, 0 added, 0 changed", len(cases)), "The text of @/private was not imported")
		l.wantOutput("text", `"a\n"`)
		if got := l.claims("encoded"); !slices.Equal(got, []string{"terraform file"}) {
			t.Errorf("after the import, the claims are %q", got)
		}
		l.WantNoChanges()
		unwritten()

		l.writeAll(map[string]string{"text": "edited\n", "private": "edited\n", "tree/a": "edited\n", "parts": strings.Replace(files["parts"], "22", "23", 1)})
		l.chmod("attrs", 0o664)
		l.must(os.Remove(l.Path("binary")))
		l.wantSaid(l.Apply(), "0 added, 6 changed", "- edited + a", `"Port 23" -> "Port 22"`, `"0664" -> "644"`)
		l.want(files)
		if got := l.claims("text"); !slices.Equal(got, []string{"terraform file"}) {
			t.Errorf("after the first update, the claims are %q", got)
		}
		l.WantNoChanges()

		l.Destroy()
		l.want(map[string]string{"encoded": "a\n", "link": "-> text"})
		if state := l.Read(l.State); strings.Contains(state, l.Dir) {
			t.Errorf("claims outlived the destroy:\n%s", state)
		}
	})
}

func TestImportByIdentityAndGeneratedConfiguration(t *testing.T) {
	l := withTerraform(t)
	l.writeAll(map[string]string{"dir/file": "a\n", "parts": "Port 22\n# BEGIN ensure b\nx\n# END ensure b\n", "tree/file": "a\n", "mode": ""})
	l.chmod("dir/file", 0o644)
	l.chmod("parts", 0o644)
	l.must(os.Symlink("dir", l.Path("link")))
	l.config(`
import {; to = ensure_dir.it; identity = { path = "@/dir" }; }
import {; to = ensure_file.it; identity = { path = "@/dir/file" }; }
import {; to = ensure_mode.it; identity = { path = "@/mode" }; }
import {; to = ensure_link.it; identity = { path = "@/link" }; }
import {; to = ensure_line.it; identity = { path = "@/parts", key = "Port" }; }
import {; to = ensure_block.it; identity = { path = "@/parts", name = "b" }; }
import {; to = ensure_tree.it; identity = { path = "@/tree" }; }
resource "ensure_tree" "it" {; path = "@/tree"; source = "dir"; }`)
	unwritten := l.watch("dir/file", "parts", "tree/file")
	l.MustRun(l.Program, "plan", "-generate-config-out=generated.tf")
	l.wantSaid(l.Apply(), "7 imported, 0 added, 1 changed")
	unwritten()
	l.wantSaid(testlab.Output{Stdout: l.Read("terraform.tfstate")}, `"identity": { "host": null, "key": "Port", "path": "@/parts" }`)
}

func TestGeneratedConfigurationCanBeEditedAndKeepsPrivateText(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		l.writeAll(map[string]string{"public": "one\n", "private": "MARKER\xff"})
		l.chmod("public", 0o644)
		l.chmod("private", 0o600)
		l.config(`
import {; to = ensure_file.public; id = "@/public"; provider = ensure; }
import {; to = ensure_file.private; id = "@/private"; provider = ensure; }`)
		l.wantSaid(l.MustRun(l.Program, "plan", "-generate-config-out=generated.tf", "-out=tfplan"), "2 to import, 0 to add, 0 to change", "has no claim yet")
		l.Apply("tfplan")
		l.config("")
		l.want(map[string]string{l.State: absent})
		l.wantSaid(l.wantPlan(nil), "The text of @/private is not managed")
		if got := l.claims("public"); !slices.Equal(got, []string{"terraform file"}) {
			t.Errorf("after the next plan, the claims are %q", got)
		}

		l.Write("generated.tf", strings.NewReplacer(`"one\n"`, `"two\n"`, `"0600"`, `"0640"`).Replace(l.Read("generated.tf")))
		out := l.Apply()
		l.want(map[string]string{"public": "two\n", "private": "MARKER\xff"})
		l.wantMode("private", 0o640)
		l.wantNowhere("MARKER", out)
	})
}

func TestABadImportSaysWhy(t *testing.T) {
	l := withTerraform(t)
	l.writeAll(map[string]string{"dir/file": "Port 22\n"})
	l.config(`
import {; to = ensure_file.missing; id = "@/missing"; }
resource "ensure_file" "missing" {; path = "@/missing"; content = ""; }
import {; to = ensure_file.dir; id = "@/dir"; }
resource "ensure_file" "dir" {; path = "@/dir"; content = ""; }
import {; to = ensure_line.bare; id = "@/dir/file"; }
resource "ensure_line" "bare" {; path = "@/dir/file"; line = "Port 22"; }
import {; to = ensure_line.other; id = "@/dir/file:Banner"; }
resource "ensure_line" "other" {; path = "@/dir/file"; line = "Banner none"; }
import {; to = ensure_dir.typo; id = jsonencode({ pth = "@/dir" }); }
resource "ensure_dir" "typo" { path = "@/dir" }`)
	l.wantFailure("plan", "nothing is at this path", "a dir is at this path", "has no key after the path", "is PATH:KEY",
		"the file has no such line", `cannot set "pth"`)
}
