package host_test

import (
	"os"
	"strings"
	"testing"
)

func TestTextThatMustStayOutOfTheState(t *testing.T) {
	l := withTerraform(t)
	l.writeAll(map[string]string{"told": "MARKER", "claimed": "MARKER", "asked": "PRIVATE", "large": "MARKER" + strings.Repeat("x", 1<<20)})
	l.MustRun("ensure", "file", "claimed", "MARKER", "--sensitive")
	for name, mode := range map[string]uint32{"told": 0o644, "claimed": 0o644, "large": 0o644, "asked": 0o600} {
		l.chmod(name, mode)
	}
	l.config(`
resource "ensure_file" "f" {; path = "@/f"; content = sensitive("ours"); mode = "0644"; sensitive = true; }
import {; to = ensure_file.told; id = jsonencode({ path = "@/told", sensitive = true }); }
import {; to = ensure_file.claimed; id = "@/claimed"; }
import {; to = ensure_file.large; id = "@/large"; }
import {; to = ensure_file.asked; id = jsonencode({ path = "@/asked", sensitive = false }); }`)
	plan := l.MustRun(l.Program, "plan", "-generate-config-out=generated.tf", "-out=tfplan")
	l.wantSaid(plan, "PRIVATE")
	applied := l.Apply("tfplan")
	l.want(map[string]string{"told": "MARKER"})
	l.Write("f", "MARKER, by hand")
	l.wantNowhere("MARKER", plan, applied, l.Apply("-refresh-only"))
}

func TestIgnoringDriftLeavesADeletionAndOnlyRevertSavesAnOriginal(t *testing.T) {
	l := withTerraform(t)
	l.Write("f", "original")
	l.config(`resource "ensure_file" "f" {; path = "@/f"; content = "x"; on_destroy = "keep"; lifecycle { ignore_changes = [drift] }; }`)
	l.Apply()
	if saved, _ := os.ReadDir(l.State + ".originals"); len(saved) > 0 {
		t.Errorf("an original was saved: %v", saved)
	}
	l.must(os.Remove(l.Path("f")))
	l.WantNoChanges()
}

func TestTheProvidersHostKeyIsNotPassedToAnotherHost(t *testing.T) {
	l := withTerraform(t)
	server := l.remoteHost()
	l.config(`
provider "ensure" { ssh = { host = "first", host_key = file("` + server.Key + `.pub"), config_file = "` + server.Config + `" } }
resource "ensure_dir" "d" {; ssh = { host = "second" }; path = "~/d"; }`)
	l.Apply()
	l.want(map[string]string{server.Home + "/d": "(dir)"})
}
