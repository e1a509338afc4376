package host_test

import (
	"os"
	"slices"
	"testing"
)

func TestTwoResourcesThatConflictAreAnError(t *testing.T) {
	l := withTerraform(t)
	l.Write("mode", "")
	l.must(os.Symlink(".", l.Path("alias")))
	l.config(`
resource "ensure_line" "key" {; count = 2; path = "@/key"; line = "Port ${count.index}"; }
resource "ensure_line" "plain" {; path = "@/pattern"; line = "Port 1"; }
resource "ensure_line" "pattern" {; path = "@/pattern"; line = "Port 2"; regexp = "^#?Port"; }
resource "ensure_file" "spelling" {; for_each = toset(["@/file", "alias/file"]); path = each.key; content = each.key; }
resource "ensure_block" "block" {; count = 2; path = "@/block"; name = "b"; content = count.index; }
resource "ensure_link" "link" {; count = 2; path = "@/link"; target = count.index; }
resource "ensure_file" "mode" {; path = "@/mode"; content = ""; mode = "0644"; }
resource "ensure_mode" "mode" {; path = "@/mode"; mode = "0600"; }`)
	l.wantFailure("apply -auto-approve",
		"conflict over @/key", "conflict over @/pattern", "conflict over @/file", "conflict over @/block", "conflict over @/link", "conflict over @/mode")
	l.want(map[string]string{"key": absent, "file": absent})
}

func TestResourcesThatAgreeShareAClaim(t *testing.T) {
	l := withTerraform(t)
	l.config(`
variable "n" { default = 2 }
resource "ensure_line" "same" {; count = var.n; path = "@/same"; line = "Port 22"; }
resource "ensure_file" "whole" {; path = "@/whole"; content = "Port 22\n"; }
resource "ensure_line" "part" {; path = ensure_file.whole.path; line = "Port 22"; }`)
	l.wantQuiet(l.Apply())
	l.Apply("-var=n=1")
	l.want(map[string]string{"same": "Port 22\n"})
	l.Destroy()
	l.want(map[string]string{"same": absent, "whole": absent})
}

func TestALineInsideAnOwnedFileDrawsAWarning(t *testing.T) {
	l := withTerraform(t)
	const config = `
resource "ensure_line" "part" {; path = ensure_file.whole.path; line = "b 2"; }
resource "ensure_file" "whole" {; path = "@/f"; content = "a 1\n"; `
	l.config(config + "}")
	l.wantSaid(l.Apply(), "Two resources write @/f", "ignore_changes = [content, drift]")

	l.config(config + "lifecycle { ignore_changes = [content, drift] }; }")
	out := l.wantPlan(nil)
	l.wantQuiet(out)
	l.want(map[string]string{"f": "a 1\nb 2\n"})
}

func TestThePlanNamesAnotherManagersClaim(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		l.MustRun("ensure", "line", "sshd_config", "Port 2222", "--manager", "ansible")
		l.config(`
variable "takeover" { default = false }
resource "ensure_line" "port" {; path = "@/sshd_config"; line = "Port 22"; takeover = var.takeover; }`)
		l.wantFailure("plan", "Another manager claims @/sshd_config", "ansible", "takeover")

		l.Apply("-var=takeover=true")
		if got := l.claims("sshd_config"); !slices.Equal(got, []string{"terraform line Port"}) {
			t.Errorf("after the takeover, the claims are %q", got)
		}
		refusal := l.Run("ensure", "line", "sshd_config", "Port 2222", "--manager", "ansible")
		l.wantSaid(refusal, "terraform")
		l.want(map[string]string{"sshd_config": "Port 22\n"})

		l.MustRun("ensure", "line", "sshd_config", "Port 2222", "--manager", "ansible", "--takeover")
		l.wantFailure("apply -auto-approve", "Warning: Another manager claims @/sshd_config", "Error: Cannot apply @/sshd_config")
		l.want(map[string]string{"sshd_config": "Port 2222\n"})
	})
}
