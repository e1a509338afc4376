package host_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestIgnoreChangesLeavesHandEdits(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		l.Write("src", "seed")
		l.config(`
variable "mode" { default = "0644" }
resource "ensure_file" "content" {; path = "@/content"; content = "seed"; mode = var.mode; lifecycle { ignore_changes = [content] }; }
resource "ensure_file" "gone" {; path = "@/gone"; content = "seed"; lifecycle { ignore_changes = [content] }; }
resource "ensure_file" "mode" {; path = "@/mode"; content = "seed"; mode = "0644"; lifecycle { ignore_changes = [mode] }; }
resource "ensure_file" "source" {; path = "@/source"; source = "src"; lifecycle { ignore_changes = [drift] }; }
resource "ensure_file" "all" {; path = "@/all"; content = "seed"; lifecycle { ignore_changes = all }; }
resource "ensure_line" "line" {; path = "@/line"; line = "Port 22"; lifecycle { ignore_changes = [line] }; }`)
		l.wantQuiet(l.Apply())
		edits := map[string]string{"content": "edited", "source": "edited", "all": "caf\xe9", "line": "Port 23\n"}
		l.writeAll(edits)
		l.chmod("mode", 0o600)
		l.WantNoChanges()

		l.must(os.Remove(l.Path("gone")))
		l.Apply("-var=mode=0640")
		l.want(edits)
		l.want(map[string]string{"gone": "seed"})
		l.wantMode("content", 0o640)
		l.wantMode("mode", 0o600)
	})
}

func TestDriftThatCannotBeShownIsStillRepaired(t *testing.T) {
	l := withTerraform(t)
	l.config(`
resource "ensure_file" "binary" {; path = "@/binary"; content = "ours"; }
resource "ensure_file" "decomposed" {; path = "@/decomposed"; content = "\u00e9"; }
resource "ensure_file" "undone" {; path = "@/undone"; content = "ours"; }
resource "ensure_line" "lost" {; path = "@/lost"; line = "Port 22"; }
resource "ensure_line" "doubled" {; path = "@/doubled"; line = "Port 22"; }
resource "ensure_line" "neighbour" {; path = "@/neighbour"; line = "Port 22"; }`)
	l.Apply()
	l.writeAll(map[string]string{
		"binary": "caf\xe9", "decomposed": "e\u0301", "undone": "edited", "lost": "other\n", "doubled": "Port 22\nPort 22\n", "neighbour": "Port 22\nother\n",
	})
	l.Apply("-refresh-only")
	l.Write("undone", "ours")
	l.wantPlan(updates("ensure_file.binary", "ensure_file.decomposed", "ensure_line.lost", "ensure_line.doubled"))
	l.Apply("tfplan")
	l.want(map[string]string{"binary": "ours", "decomposed": "\u00e9", "lost": "other\nPort 22\n", "doubled": "Port 22\n"})
}

func TestAGoneFileIsReadFromAStateThatHasNoIdentity(t *testing.T) {
	l := withTerraform(t)
	l.config(`resource "ensure_file" "f" {; path = "@/f"; content = "x"; }`)
	l.Apply()
	state := regexp.MustCompile(`(?s)"identity": \{.*?\},`).ReplaceAllString(l.Read("terraform.tfstate"), "")
	if state == l.Read("terraform.tfstate") || strings.Contains(state, `"identity":`) {
		t.Fatalf("the identity was not removed:\n%s", state)
	}
	l.Write("terraform.tfstate", state)
	l.must(os.Remove(l.Path("f")))
	l.wantSaid(l.Apply(), "0 added, 1 changed")
	l.want(map[string]string{"f": "x"})
}
