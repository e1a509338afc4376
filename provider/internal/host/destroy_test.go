package host_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDestroyFollowsOnDestroy(t *testing.T) {
	l := withTerraform(t)
	block := func(text string) string { return "top\n# BEGIN ensure b\n" + text + "\n# END ensure b\n" }
	var config strings.Builder
	l.Write("src/a", "ours\n")
	for _, policy := range []string{"revert", "keep", "delete"} {
		for name, content := range map[string]string{
			"file": "orig", "same": "ours", "line": "top\nPort 22\n", "there": "top\nPort 2\n", "block": block("orig"), "mode": "", "tree/a": "orig\n",
		} {
			l.Write(policy+"/"+name, content)
		}
		l.chmod(policy+"/mode", 0o644)
		l.must(os.Mkdir(l.Path(policy+"/dir"), 0o755))
		l.must(os.Symlink("orig", l.Path(policy+"/link")))
		config.WriteString(strings.ReplaceAll(`
resource "ensure_file" "new_POLICY" {; path = "@/POLICY/new"; content = "ours"; on_destroy = "POLICY"; }
resource "ensure_file" "file_POLICY" {; path = "@/POLICY/file"; content = "ours"; on_destroy = "POLICY"; }
resource "ensure_file" "same_POLICY" {; path = "@/POLICY/same"; content = "ours"; on_destroy = "POLICY"; }
resource "ensure_line" "line_POLICY" {; path = "@/POLICY/line"; line = "Port 2"; on_destroy = "POLICY"; }
resource "ensure_line" "there_POLICY" {; path = "@/POLICY/there"; line = "Port 2"; on_destroy = "POLICY"; }
resource "ensure_block" "POLICY" {; path = "@/POLICY/block"; name = "b"; content = "ours"; on_destroy = "POLICY"; }
resource "ensure_mode" "POLICY" {; path = "@/POLICY/mode"; mode = "0600"; on_destroy = "POLICY"; }
resource "ensure_dir" "POLICY" {; path = "@/POLICY/dir"; on_destroy = "POLICY"; }
resource "ensure_link" "POLICY" {; path = "@/POLICY/link"; target = "ours"; on_destroy = "POLICY"; }
resource "ensure_tree" "POLICY" {; path = "@/POLICY/tree"; source = "src"; on_destroy = "POLICY"; }`, "POLICY", policy))
	}
	l.config(config.String())
	l.Apply()
	l.Destroy()
	l.want(map[string]string{
		"revert/new": absent, "revert/file": "orig", "revert/same": "ours", "revert/line": "top\nPort 22\n", "revert/there": "top\nPort 2\n",
		"revert/block": block("orig"), "revert/dir": "(dir)", "revert/link": "-> orig", "revert/tree/a": "orig\n",

		"keep/new": "ours", "keep/file": "ours", "keep/same": "ours", "keep/line": "top\nPort 2\n", "keep/there": "top\nPort 2\n",
		"keep/block": block("ours"), "keep/dir": "(dir)", "keep/link": "-> ours", "keep/tree/a": "ours\n",

		"delete/new": absent, "delete/file": absent, "delete/same": absent, "delete/line": "top\n", "delete/there": "top\n",
		"delete/block": "top\n", "delete/dir": absent, "delete/link": absent, "delete/tree": absent, "delete/mode": "",
	})
	l.wantMode("revert/mode", 0o644)
	l.wantMode("keep/mode", 0o600)
}

func TestDestroyLeavesWhatIsNoLongerOursAndSaysSoInThePlan(t *testing.T) {
	l := withTerraform(t)
	l.config(`
resource "ensure_dir" "d" { path = "@/dir" }
resource "ensure_file" "edited" {; path = "@/edited"; content = "ours"; }
resource "ensure_file" "gone" {; path = "@/gone"; content = "ours"; }
resource "ensure_line" "shared" {; path = "@/shared"; line = "Port 22"; }
resource "ensure_line" "taken" {; path = "@/taken"; line = "Port 22"; }`)
	l.Apply()
	l.writeAll(map[string]string{"dir/theirs": "x", "edited": "theirs"})
	l.must(os.Remove(l.Path("gone")))
	l.MustRun("ensure", "line", "shared", "Port 22")
	l.MustRun("ensure", "line", "taken", "Port 2222", "--takeover")

	l.wantSaid(l.Plan("-destroy"), "Note on @/dir", "Note on @/edited", "Note on @/shared")
	l.Destroy()
	l.want(map[string]string{"dir/theirs": "x", "edited": "theirs", "gone": absent, "shared": "Port 22\n", "taken": "Port 2222\n"})
}

func TestASuccessorKeepsThePathAndInheritsTheOriginal(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		l.writeAll(map[string]string{"file": "orig", "line": "Port 22\n"})
		const config = `
variable "v" { default = 1 }
resource "ensure_file" "plain" {; path = "@/plain"; content = var.v; }
resource "ensure_file" "new" {; path = "@/new"; content = "same"; mode = "060${var.v}"; lifecycle { create_before_destroy = true }; }
resource "ensure_file" "same" {; path = "@/same"; content = "same"; lifecycle { create_before_destroy = true }; }
resource "ensure_file" "file" {; path = "@/file"; content = var.v; lifecycle { create_before_destroy = true }; }
resource "ensure_line" "line" {; path = "@/line"; line = "Port ${var.v}"; lifecycle { create_before_destroy = true }; }
resource "ensure_dir" "dir" {; path = "@/dir"; lifecycle { create_before_destroy = true }; }
resource "ensure_file" "old_name" {; path = "@/renamed"; content = "same"; }`
		l.config(config)
		l.Apply()
		l.Apply("-var=v=2")
		l.want(map[string]string{"plain": "2", "new": "same", "file": "2", "line": "Port 2\n"})

		l.config(strings.Replace(config, "old_name", "new_name", 1))
		l.Apply("-var=v=4", "-replace=ensure_file.plain", "-replace=ensure_file.new", "-replace=ensure_file.same",
			"-replace=ensure_file.file", "-replace=ensure_line.line", "-replace=ensure_dir.dir")
		l.want(map[string]string{"plain": "4", "new": "same", "same": "same", "file": "4", "line": "Port 4\n", "dir": "(dir)", "renamed": "same"})
		l.wantMode("new", 0o604)

		l.Destroy()
		l.want(map[string]string{"plain": absent, "new": absent, "same": absent, "file": "orig", "line": "Port 22\n", "dir": absent, "renamed": absent})
	})
}

func TestPlansDoNotDependOnOurStateFile(t *testing.T) {
	l := withTerraform(t)
	l.Write("replaced", "orig")
	l.config(`
resource "ensure_file" "created" {; path = "@/created"; content = "ours"; }
resource "ensure_file" "replaced" {; path = "@/replaced"; content = "ours"; }
resource "ensure_file" "edited" {; path = "@/edited"; content = "ours"; }`)
	l.Apply()
	l.Write("edited", "theirs")

	l.Write(l.State, "{damaged")
	out := l.wantPlan(updates("ensure_file.edited"))
	l.wantSaid(out, "Claims were not checked", l.State)
	l.wantFailure("apply tfplan", l.State)
	l.want(map[string]string{l.State: "{damaged", "edited": "theirs"})

	l.must(os.RemoveAll(filepath.Dir(l.State)))
	out = l.wantPlan(updates("ensure_file.edited"))
	l.wantQuiet(out)
	l.want(map[string]string{filepath.Dir(l.State): absent})
	l.wantSaid(l.Destroy(), "Note on @/replaced", "Note on @/edited")
	l.want(map[string]string{"created": absent, "replaced": "ours", "edited": "theirs"})
}
