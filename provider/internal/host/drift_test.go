package host_test

import (
	"os"
	"testing"
)

func TestDriftDataSource(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		l.config(`
data "ensure_drift" "all" {}
output "all" { value = [data.ensure_drift.all.drifted, data.ensure_drift.all.tracked, data.ensure_drift.all.paths, data.ensure_drift.all.entries] }`)
		l.wantSaid(l.Apply(), "Warning: No state file", l.State)
		l.wantOutput("all", "[false,0,[],[]]")

		l.MustRun("ensure", "apply", l.Write("apply.yml", `resources:
  - {kind: file, path: edited, content: x}
  - {kind: file, path: deleted, content: x}
  - {kind: file, path: mode, content: x, mode: "0644"}
  - {kind: line, path: lost, line: Port 22, manager: ansible}
  - {kind: line, path: noted, line: Port 22}
`))
		l.writeAll(map[string]string{"edited": "y", "lost": "other\n", "noted": "Port 22\nother\n"})
		l.must(os.Remove(l.Path("deleted")))
		l.chmod("mode", 0o666)
		l.Write("by-hand.json", `{"applied_at": "2026-01-01T00:00:00Z", "resources": [{"path": "`+l.Path("edited")+`", "type": "file",
			"sha256": "2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881"}]}`)
		l.config(`
data "ensure_drift" "all" {}
data "ensure_drift" "strict" {; strict = true; under = ["@/noted"]; }
data "ensure_drift" "ansible" { managers = ["ansible"] }
data "ensure_drift" "typo" { managers = ["ansibel"] }
data "ensure_drift" "by_hand" { state_file = "by-hand.json" }
output "all" { value = [data.ensure_drift.all.drifted, data.ensure_drift.all.tracked, data.ensure_drift.all.paths] }
output "others" { value = [data.ensure_drift.strict.paths, data.ensure_drift.by_hand.paths] }
output "entries" { value = [for e in data.ensure_drift.ansible.entries : "${e.path} ${e.status} ${e.manager} ${e.kind} ${e.key}"] }
check "no_drift" {
  data "ensure_drift" "scoped" {}
  assert {; condition = !data.ensure_drift.scoped.drifted; error_message = "Drifted: ${data.ensure_drift.scoped.paths[0]}"; }
}`)
		l.wantSaid(l.Apply(), "Check block assertion failed", "Drifted: @/deleted", "Nothing was checked for", "ansibel")
		l.wantOutput("all", `[true,5,["@/deleted","@/edited","@/lost","@/mode"]]`)
		l.wantOutput("others", `[["@/noted"],["@/edited"]]`)
		l.wantOutput("entries", `["@/lost drifted ansible line Port"]`)

		l.Write("by-hand.json", "{damaged")
		l.wantFailure("plan", "Cannot check for drift", "by-hand.json")
	})
}
