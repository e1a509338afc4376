package host_test

import (
	"os"
	"strings"
	"testing"
)

// bothAliases has a resource of each kind that holds text, half of them under another provider block.
const bothAliases = `
variable "v" {}
provider "ensure" {; alias = "other"; }
resource "ensure_file" "motd" {; path = "@/motd"; content = "ours ${var.v}\n"; mode = var.v == "1" ? "0644" : "0664"; }
resource "ensure_line" "port" {; path = "@/app.conf"; line = "Port ${var.v}"; key = "Port"; }
resource "ensure_block" "note" {; provider = ensure.other; path = "@/hosts"; name = "b"; content = "db ${var.v}"; }
resource "ensure_setting" "level" {; provider = ensure.other; path = "@/app.json"; key = "log.level"; value = var.v; }
resource "ensure_link" "current" {; provider = ensure.other; path = "@/new/current"; target = "v${var.v}"; }`

var filesWithAPast = map[string]string{
	"motd": "theirs", "app.conf": "\xef\xbb\xbfPort 0\r\nDebug no", "hosts": "a\r\n", "app.json": "{\n  \"theirs\": 1\n}\n",
}

func (l lab) readAll() map[string]string {
	files := map[string]string{}
	for name := range filesWithAPast {
		files[name] = l.Read(name)
	}
	return files
}

func TestAnApplyIsOneRunAndCanBeUndone(t *testing.T) {
	withBoth(t, func(t *testing.T, l lab) {
		l.writeAll(filesWithAPast)
		l.config(bothAliases)
		l.Apply("-var=v=1")
		first := l.readAll()
		l.Apply("-var=v=2")
		if runs := l.MustRun("ensure", "history").Stdout; strings.Count(runs, "for terraform") != 2 {
			t.Errorf("two applies are these runs:\n%s", runs)
		}

		l.MustRun("ensure", "undo")
		l.want(first)
		l.want(map[string]string{"new/current": "-> v1"})
		l.wantMode("motd", 0o644)
		l.MustRun("ensure", "drift", "--strict")
		l.wantPlan(updates("ensure_file.motd", "ensure_line.port", "ensure_block.note", "ensure_setting.level", "ensure_link.current"), "-var=v=2")

		// Once the configuration is corrected too, nothing is written, and a destroy still knows the originals.
		untouched := l.watch("motd", "app.conf", "hosts", "app.json")
		l.wantQuiet(l.Apply("-var=v=1"))
		untouched()
		l.wantQuiet(l.Apply("-destroy", "-var=v=1"))
		l.want(filesWithAPast)
	})
}

func TestADestroyKnowsTheOriginalsAfterAnyUndo(t *testing.T) {
	l := withTerraform(t)
	l.writeAll(filesWithAPast)
	l.config(bothAliases)
	destroy := func() {
		t.Helper()
		l.wantQuiet(l.Apply("-destroy", "-var=v=1"))
		l.want(filesWithAPast)
		if claims := l.MustRun("ensure", "state", "list").Stdout; claims != "" {
			t.Fatalf("these claims stay:\n%s", claims)
		}
	}
	l.Apply("-var=v=1")
	applied := l.readAll()
	l.MustRun("ensure", "undo")
	l.MustRun("ensure", "undo")
	destroy()

	l.MustRun("ensure", "undo")
	l.want(applied)
	l.wantQuiet(l.Apply("-var=v=1"))
	destroy()
}

func TestThePlanIsEmptyAfterARepair(t *testing.T) {
	l := withTerraform(t)
	l.writeAll(filesWithAPast)
	l.config(bothAliases)
	l.Apply("-var=v=1")
	applied := l.readAll()

	l.writeAll(map[string]string{"motd": "edited", "app.conf": "\xef\xbb\xbfPort 9\r\nDebug yes", "app.json": strings.Replace(applied["app.json"], `"1"`, `"9"`, 1)})
	l.chmod("motd", 0o666)
	l.must(os.Remove(l.Path("hosts")))
	l.must(os.RemoveAll(l.Path("new")))
	l.MustRun("ensure", "repair", "--manager", "terraform")
	applied["app.conf"] = "\xef\xbb\xbfPort 1\r\nDebug yes"
	l.want(applied)
	l.wantPlan(nil, "-var=v=1")
}
