package host_test

import (
	"os"
	"testing"
)

func TestDriftThatIsHealedBeforeItsTurn(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		l.writeAll(map[string]string{"src": "x", "found": "x"})
		l.chmod("found", 0o644)
		l.config(`
resource "ensure_file" "f" {; path = "@/f"; content = "Port 22\n"; mode = "0640"; }
resource "ensure_mode" "m" {; path = ensure_file.f.path; mode = "0640"; }
resource "ensure_line" "l" {; path = ensure_file.f.path; line = "Port 22"; }
resource "ensure_file" "copy" {; path = "@/copy"; source = "src"; }
import {; to = ensure_file.found; id = "@/found"; }
resource "ensure_file" "found" {; path = "@/found"; content = "x"; mode = "644"; }`)
		l.Apply()
		for _, name := range []string{"f", "copy", "found"} {
			l.must(os.Remove(l.Path(name)))
		}
		l.wantPlan(updates("ensure_file.f", "ensure_mode.m", "ensure_line.l", "ensure_file.copy", "ensure_file.found"))
		l.writeAll(map[string]string{"copy": "x", "found": "x"})
		l.chmod("found", 0o644)
		l.wantQuiet(l.Apply("tfplan"))
		l.want(map[string]string{"f": "Port 22\n"})
		l.WantNoChanges()
	})
}

func TestAnAdjustmentThatHasToWriteOwesARevision(t *testing.T) {
	l := withTerraform(t)
	l.config(`
variable "policy" { default = "revert" }
resource "ensure_file" "f" {; path = "@/f"; content = "x"; on_destroy = var.policy; }
resource "terraform_data" "reload" { triggers_replace = ensure_file.f.revision }`)
	l.Apply()
	l.Setenv("TF_VAR_policy", "delete")
	l.wantPlan(updates("ensure_file.f"))
	l.Write("f", "edited")
	l.wantSaid(l.Apply("tfplan"), "@/f had to be written")
	l.want(map[string]string{"f": "x"})
	l.wantPlan(map[string]string{"terraform_data.reload": "delete,create"})
}
