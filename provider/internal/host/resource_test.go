package host_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

const everyKind = `
resource "ensure_dir" "app" {; path = "@/app"; mode = "2775"; }
resource "ensure_file" "conf" {; path = "${ensure_dir.app.id}/app.conf"; content = "port = 1\n"; mode = "644"; }
resource "ensure_file" "decomposed" {; path = "${ensure_dir.app.path}/e"; content_base64 = "ZcyB"; }
resource "ensure_file" "copy" {; path = "@/app/deep/copy"; source = "src/a"; depends_on = [ensure_dir.app]; }
resource "ensure_line" "port" {; path = "${ensure_dir.app.path}/lines"; line = "Port 22"; }
resource "ensure_block" "hosts" {; path = ensure_line.port.path; name = "app"; content = "one\ntwo"; }
resource "ensure_mode" "lines" {; path = ensure_block.hosts.path; mode = 0640; }
resource "ensure_link" "current" {; path = "${ensure_dir.app.path}/current"; target = "deep"; }
resource "ensure_tree" "site" {; path = "${ensure_dir.app.path}/site"; source = "src"; purge = true; exclude = ["*.tmp"]; }
output "revisions" { value = [ensure_file.conf.revision, ensure_link.current.revision] }
`

var everyKindSources = map[string]string{"src/a": "e\u0301\n", "src/sub/b": "b\n", "src/skip.tmp": "x"}

var everyKindFiles = map[string]string{
	"app/app.conf": "port = 1\n", "app/e": "e\u0301", "app/deep/copy": "e\u0301\n", "app/current": "-> deep",
	"app/lines":  "Port 22\n# BEGIN ensure app\none\ntwo\n# END ensure app\n",
	"app/site/a": "e\u0301\n", "app/site/sub/b": "b\n", "app/site/skip.tmp": absent, "app/site/stray": absent,
}

func TestEveryKindIsCreatedRepairedAndDestroyed(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		l.writeAll(everyKindSources)
		l.config(everyKind)
		l.wantQuiet(l.Apply())
		l.want(everyKindFiles)
		l.wantMode("app", 0o2775)
		l.wantMode("app/app.conf", 0o644)
		l.wantMode("app/lines", 0o640)
		l.wantOutput("revisions", "[1,1]")

		unwritten := l.watch(l.State, "app/app.conf", "app/lines", "app/site/a")
		l.WantNoChanges()
		unwritten()

		l.writeAll(map[string]string{
			"app/app.conf": "port = 2\n", "app/deep/copy": "edited\n", "app/site/sub/b": "edited\n", "app/site/stray": "x",
			"app/lines": "Port 23\n# BEGIN ensure app\none\n# END ensure app\n",
		})
		l.chmod("app", 0o700)
		l.chmod("app/lines", 0o666)
		l.must(os.Remove(l.Path("app/e")))
		l.must(os.Remove(l.Path("app/current")))
		l.must(os.Symlink("elsewhere", l.Path("app/current")))
		out := l.wantPlan(updates("ensure_dir.app", "ensure_file.conf", "ensure_file.decomposed", "ensure_file.copy",
			"ensure_line.port", "ensure_block.hosts", "ensure_mode.lines", "ensure_link.current", "ensure_tree.site"))
		l.wantSaid(out, "- port = 2 + port = 1", `"Port 23" -> "Port 22"`, "one + two", `"0666" -> "640"`,
			`-> "2775"`, `"elsewhere" -> "deep"`, "@/app/site/sub/b: ", "@/app/site/stray: ")
		l.Apply("tfplan")
		l.want(everyKindFiles)
		l.wantOutput("revisions", "[2,2]")
		l.WantNoChanges()

		l.wantQuiet(l.Destroy())
		l.want(map[string]string{"app": absent})
		if state := l.Read(l.State); strings.Contains(state, l.Dir) {
			t.Errorf("claims outlived the destroy:\n%s", state)
		}
	})
}

func TestEditsUpdateInPlaceAndOnlyANewPathReplaces(t *testing.T) {
	l := withTerraform(t)
	l.writeAll(map[string]string{"src/a": "1\n", "src/old": "old\n", "rekeyed": "Port 22\n"})
	l.config(`
resource "ensure_file" "respelt" {; path = "@/respelt"; content = "x"; mode = "644"; }
resource "ensure_file" "relative" {; path = "@/relative"; content = "x"; }
resource "ensure_file" "moved" {; path = "@/before"; content = "x"; }
resource "ensure_file" "managed" {; path = "@/managed"; content = "x"; }
resource "ensure_file" "copy" {; path = "@/copy"; source = "src/a"; }
resource "ensure_tree" "tree" {; path = "@/tree"; source = "src"; purge = true; }
resource "ensure_line" "rekeyed" {; path = "@/rekeyed"; line = "Port 2222"; }
resource "ensure_block" "renamed" {; path = "@/renamed"; name = "a"; content = "x"; }`)
	l.wantSaid(l.Apply(), "Replacing Port in @/rekeyed", "This takes the place of: Port 22")

	unwritten := l.watch("respelt", "relative", "managed")
	l.Write("src/a", "2\n")
	l.must(os.Remove(l.Path("src/old")))
	l.config(`
resource "ensure_file" "respelt" {; path = "@/respelt"; content = "x"; mode = "0644"; }
resource "ensure_file" "relative" {; path = "./relative"; content = "x"; }
resource "ensure_file" "moved" {; path = "@/after"; content = "x"; }
resource "ensure_file" "managed" {; path = "@/managed"; content = "x"; manager = "platform"; }
resource "ensure_file" "copy" {; path = "@/copy"; source = "src/a"; }
resource "ensure_tree" "tree" {; path = "@/tree"; source = "src"; purge = true; }
resource "ensure_line" "rekeyed" {; path = "@/rekeyed"; line = "Banner none"; }
resource "ensure_block" "renamed" {; path = "@/renamed"; name = "b"; content = "x"; }
output "revision" { value = ensure_file.respelt.revision }`)
	want := updates("ensure_file.respelt", "ensure_file.relative", "ensure_file.managed", "ensure_file.copy",
		"ensure_tree.tree", "ensure_line.rekeyed", "ensure_block.renamed")
	want["ensure_file.moved"] = "delete,create"
	out := l.wantPlan(want)
	l.wantSaid(out, "changed: @/copy", "-1 +2", "removed: @/tree/old")
	l.Apply("tfplan")
	unwritten()
	l.wantOutput("revision", "1")
	l.want(map[string]string{
		"before": absent, "after": "x", "copy": "2\n", "tree/a": "2\n", "tree/old": absent,
		"rekeyed": "Port 22\nBanner none\n", "renamed": "# BEGIN ensure b\nx\n# END ensure b\n",
	})
	if got := l.claims("managed"); !slices.Equal(got, []string{"platform file"}) {
		t.Errorf("after a change of manager, the claims are %q", got)
	}
	l.WantNoChanges()
}

func TestValuesThatAreUnknownUntilApply(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		l.config(`
variable "text" { default = "one" }
resource "terraform_data" "late" { input = { dir = "@/late", text = var.text, mode = "0600", yes = true, none = null } }
locals { late = terraform_data.late.output }
resource "ensure_file" "content" {; path = "@/content"; content = local.late.text; source = local.late.none; mode = local.late.mode; }
resource "ensure_file" "copy" {; path = "@/copy"; source = ensure_file.content.path; lifecycle { replace_triggered_by = [ensure_file.content.revision] }; }
resource "ensure_line" "line" {; path = "${local.late.dir}/lines"; line = "a ${local.late.text}"; create = local.late.yes; }
resource "ensure_tree" "tree" {; path = "@/tree"; source = dirname(ensure_line.line.id); exclude = [local.late.text]; }`)
		l.Apply()
		l.want(map[string]string{"content": "one", "copy": "one", "late/lines": "a one\n", "tree/lines": "a one\n"})
		l.Apply("-var=text=two")
		l.want(map[string]string{"content": "two", "copy": "two", "late/lines": "a two\n", "tree/lines": "a two\n"})
	})
}

func TestFiftyLinesInOneApplyAllSurvive(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		l.config(`resource "ensure_line" "n" {; count = 50; path = "@/lines"; line = "key${count.index} = v"; }`)
		l.wantQuiet(l.Apply())
		var want []string
		for i := range 50 {
			want = append(want, fmt.Sprintf("key%d = v", i))
		}
		got := strings.Split(strings.TrimSuffix(l.Read("lines"), "\n"), "\n")
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("the file has:\n%s", l.Read("lines"))
		}
		if claims := l.claims("lines"); len(claims) != 50 {
			t.Errorf("%d claims, want 50", len(claims))
		}
		l.WantNoChanges()
		l.Destroy()
		l.want(map[string]string{"lines": absent})
	})
}

func TestAForeignLockFileStopsEveryWrite(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		lock := l.Write(l.State+".lock", "")
		l.config(`resource "ensure_file" "f" {; path = "@/f"; content = "x"; }`)
		l.wantFailure("apply -auto-approve", "Plan: 1 to add", "Cannot apply @/f", lock)
		l.want(map[string]string{"f": absent, lock: ""})

		l.must(os.Remove(lock))
		l.MustRun("ensure", "lock", "run", "--", l.Program, "apply", "-auto-approve")
		l.want(map[string]string{"f": "x", lock: absent})
	})
}

func TestTheWrongTypeOfThingIsNeverReplaced(t *testing.T) {
	l := withTerraform(t)
	l.writeAll(map[string]string{"file": "mine", "dir/inside": "mine", "twice": "Port 22\nPort 23\n"})
	l.config(`
resource "ensure_dir" "d" { path = "@/file" }
resource "ensure_file" "f" {; path = "@/dir"; content = "x"; }
resource "ensure_mode" "m" {; path = "@/missing"; mode = "0600"; }
resource "ensure_line" "l" {; path = "@/twice"; line = "Port 24"; }`)
	l.wantFailure("apply -auto-approve", "The apply may fail on @/file",
		"Cannot apply @/file", "Cannot apply @/dir", "Cannot apply @/missing", "Cannot apply @/twice", "Port 23")
	l.want(map[string]string{"file": "mine", "dir/inside": "mine", "twice": "Port 22\nPort 23\n", "missing": absent})
}

func TestOwnersAreSetAndRepairedWithoutLosingSpecialBits(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root to give a file away")
	}
	l := withTerraform(t)
	l.config(`resource "ensure_file" "f" {; path = "@/f"; content = "x"; mode = "4755"; owner = "12345"; group = 12346; }`)
	l.Apply()
	l.must(os.Chown(l.Path("f"), 0, 12346))
	l.wantSaid(l.Apply(), `owner = "root" -> "12345"`, `"0755" -> "4755"`)
	l.wantMode("f", 0o4755)
	l.WantNoChanges()
}
