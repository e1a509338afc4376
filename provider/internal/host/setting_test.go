package host_test

import (
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestSettingsOfAnyType(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		const original = `{"debug": true, "dns": ["a"], "log": {"size": 1}}` + "\n"
		l.chmod(l.Write("daemon.json", original), 0o644)
		l.config(`
variable "secret" { ephemeral = true }
resource "terraform_data" "late" { input = { key = ["late"], value = { n = 1 } } }
resource "ensure_setting" "size" {; path = "@/daemon.json"; key = ["log", "size"]; value = 2; }
resource "ensure_setting" "late" {; path = "@/late.json"; key = terraform_data.late.output.key; value = terraform_data.late.output.value; }
resource "ensure_setting" "list" {; path = "@/list.json"; key = "a.b"; value = tolist(["x", "y"]); mode = "0644"; }
resource "ensure_setting" "secret" {; path = "@/secret.json"; key = "auth"; value_wo = { token = var.secret }; }
import {; to = ensure_setting.dns; id = "@/daemon.json:dns"; }
resource "ensure_setting" "dns" {; path = "@/daemon.json"; key = ["dns"]; value = tolist(["a"]); }
import {; to = ensure_setting.debug; id = "@/daemon.json:debug"; }
resource "ensure_setting" "debug" {; path = "@/daemon.json"; key = "debug"; value = true; }`)
		l.Setenv("TF_VAR_secret", "MARKER")
		first := l.Apply()
		l.wantSaid(first, "2 imported, 5 added, 0 changed")
		applied := strings.Replace(original, "1", "2", 1)
		l.want(map[string]string{"daemon.json": applied})
		l.wantSaid(testlab.Output{Stdout: l.Read("late.json") + l.Read("secret.json")}, `"n": 1`, `"token": "MARKER"`)

		l.Write("daemon.json", strings.Replace(applied, "2", `"big"`, 1))
		l.Write("secret.json", `{"auth": "MARKER-edited"}`)
		l.chmod("list.json", 0o600)
		plan := l.wantPlan(updates("ensure_setting.size", "ensure_setting.secret", "ensure_setting.list"))
		l.wantSaid(plan, `value = "big" -> 2`)
		l.wantNowhere("MARKER", first, plan, l.Apply("tfplan"))
		l.want(map[string]string{"daemon.json": applied})

		l.Destroy()
		l.want(map[string]string{"daemon.json": original, "late.json": absent, "secret.json": absent})
	})
}
