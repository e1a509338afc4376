package host_test

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// machine starts a server that has a state file of its own.
func (l lab) machine(name string) *testlab.SSHD {
	l.State = l.Path(name + "-state/state.json")
	return l.remoteHost()
}

// addresses writes an ssh_config that leads "second" to one server and any other name to the first.
func (l lab) addresses(first, second *testlab.SSHD) {
	l.Write("ssh_config", fmt.Sprintf("Host second\n  Port %d\n  IdentityFile %s\n  UserKnownHostsFile %s\n%s",
		second.Port, second.Key, second.KnownHosts, l.Read(first.Config)))
}

func TestAResizeANewAddressAndNewSettingsUndoNothing(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		server := l.machine("first")
		conf := server.Home + "/sshd_config"
		l.Write(conf, "PasswordAuthentication yes\n")
		l.config(`
variable "size" { default = 1 }
variable "address" { default = "old" }
variable "timeout" { default = "1m" }
resource "terraform_data" "machine" {
  input = { address = var.address, size = var.size }
  lifecycle {; postcondition {; condition = self.output.size < 9; error_message = "No capacity."; }; }
}
locals { ssh = { host = terraform_data.machine.output.address, config_file = "` + server.Config + `", connect_timeout = var.timeout } }
resource "ensure_line" "l" {; ssh = local.ssh; path = "~/sshd_config"; line = "PasswordAuthentication no"; }
resource "ensure_dir" "d" {; ssh = local.ssh; path = "~/d"; }
resource "ensure_file" "f" {; ssh = local.ssh; path = "${ensure_dir.d.id}/f"; content_wo = "x"; }
resource "terraform_data" "reload" { triggers_replace = [ensure_line.l.revision, ensure_file.f.revision] }
output "revisions" { value = [ensure_line.l.revision, ensure_file.f.revision] }`)
		l.Apply()
		untouched := l.watch(conf, server.Home+"/d/f")

		l.wantPlan(updates("ensure_line.l", "ensure_dir.d", "ensure_file.f"), "-var=timeout=50s")
		l.wantQuiet(l.Apply("tfplan"))
		l.wantFailure("apply -auto-approve -var=size=9", "ensure_line.l will be updated in-place", "No capacity")
		l.wantQuiet(l.Apply("-var=size=2", "-var=address=new"))
		l.wantOutput("revisions", "[1,1]")
		untouched()

		l.wantQuiet(l.Apply("-destroy", "-var=size=2", "-var=address=new"))
		l.want(map[string]string{conf: "PasswordAuthentication yes\n", server.Home + "/d": absent})
	})
}

func TestAKnownAddressReplacesOnlyForAnotherMachine(t *testing.T) {
	l := withTerraform(t)
	first, second := l.machine("first"), l.machine("second")
	l.addresses(first, second)
	l.writeAll(map[string]string{first.Home + "/own": "original", first.Home + "/default": "original"})
	l.config(`
variable "own" { default = "first" }
variable "default" { default = "first" }
provider "ensure" { ssh = { host = var.default, config_file = "@/ssh_config" } }
resource "ensure_file" "own" {; ssh = { host = var.own }; path = "~/own"; content = "x"; }
resource "ensure_file" "default" {; path = "~/default"; content = "x"; }
resource "terraform_data" "reload" { triggers_replace = [ensure_file.default.revision] }`)
	l.Apply()
	l.wantQuiet(l.wantPlan(updates("ensure_file.own"), "-var=own=alias", "-var=default=alias"))
	l.wantQuiet(l.Apply("tfplan"))

	l.wantSaid(l.Apply("-var=own=second"), "ensure_file.own must be replaced")
	l.want(map[string]string{first.Home + "/own": "original", second.Home + "/own": "x"})
	l.wantQuiet(l.Apply("-destroy", "-refresh=false", "-var=own=second", "-var=default=alias"))
	l.want(map[string]string{first.Home + "/default": "original", second.Home + "/own": absent})
}

func TestInstanceIDTiesResourcesToARebuiltMachine(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		server := l.machine("first")
		l.config(`
variable "image" { default = "" }
resource "terraform_data" "machine" {
  triggers_replace = var.image
  provisioner "local-exec" { command = "cd ` + server.Home + ` && rm -rf @/first-state own default && for f in ${var.image}\n do echo image >$f\n done" }
}
provider "ensure" { ssh = { host = "web", config_file = "` + server.Config + `" } }
provider "ensure" {; alias = "tied"; ssh = { host = "web", config_file = "` + server.Config + `", instance_id = terraform_data.machine.id }; }
resource "ensure_file" "own" {; ssh = { instance_id = terraform_data.machine.id }; path = "~/own"; content_wo = "x"; content_wo_version = 1; }
resource "ensure_file" "default" {; provider = ensure.tied; path = "~/default"; content = "x"; }`)
		l.Apply()
		l.Setenv("TF_VAR_image", "default")
		l.wantQuiet(l.Apply())
		l.want(map[string]string{server.Home + "/own": "x", server.Home + "/default": "x"})
		// What the first machine lacked is the second one's own.
		l.Destroy()
		l.want(map[string]string{server.Home + "/own": absent, server.Home + "/default": "image\n"})
	})
}

func TestAnotherStateFileSaysWhatIsLost(t *testing.T) {
	l := withTerraform(t)
	l.Write("f", "original")
	l.config(`
variable "state" { default = "one" }
provider "ensure" { state_file = "@/${var.state}/state.json" }
resource "ensure_file" "f" {; path = "@/f"; content = "x"; }
resource "terraform_data" "reload" { triggers_replace = ensure_file.f.revision }`)
	l.Apply()
	l.wantSaid(l.wantPlan(updates("ensure_file.f"), "-var=state=two"), "lose their claims and originals", "@/one/state.json")
	l.Apply("tfplan")
	l.State = l.Path("two/state.json")
	if len(l.claims("f")) != 1 {
		t.Error("the new state file has no claim")
	}
}

func TestAPathThatLeadsElsewhereLeavesTheFormerAlone(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		l.writeAll(map[string]string{"v1/.keep": "", "v2/.keep": "", "v3/.keep": ""})
		l.must(os.Symlink("v1", l.Path("current")))
		l.must(os.Symlink("v1", l.Path("managed")))
		l.config(`
terraform {; backend "local" { path = "@/terraform.tfstate" }; }
variable "release" { default = "v1" }
resource "ensure_file" "checkout" {; path = "${path.module}/out/x"; content = "x"; }
resource "ensure_file" "linked" {; path = "@/current/a"; content = "x"; }
resource "ensure_link" "managed" {; path = "@/managed"; target = var.release; }
resource "ensure_file" "follows" {; path = "${ensure_link.managed.path}/b"; content = "x"; }
output "id" { value = ensure_file.checkout.id }`)
		l.Apply()
		l.must(os.Remove(l.Path("current")))
		l.must(os.Symlink("v2", l.Path("current")))
		l.MustRun("/bin/sh", "-c", "mkdir other && cp -R *.tf .terraform .terraform.lock.hcl other")
		l.wantSaid(l.MustRun(l.Program, "-chdir=other", "apply", "-auto-approve", "-var=release=v3"),
			"0 to add, 4 to change, 0 to destroy", "the path leads to @/other/out/x", "It was applied at @/v1/a, and leads to @/v2/a")
		l.want(map[string]string{"out/x": "x", "other/out/x": "x", "v1/a": "x", "v2/a": "x", "v1/b": "x", "v3/b": "x"})
		l.wantOutput("id", `"@/other/out/x"`)
	})
}

func TestWhatTheReleaseAppliedOverSSHPlansNothing(t *testing.T) {
	withBoth(t, func(_ *testing.T, l lab) {
		server := l.remoteHost()
		l.writeAll(map[string]string{server.Home + "/f": "original", server.Home + "/found": "x", "src/a": "a"})
		l.chmod(server.Home+"/found", 0o644)
		release := lab{l.Release().Terraform(l.Program)}
		release.config(`
locals { ssh = { host = "web", config_file = "` + server.Config + `" } }
resource "ensure_file" "f" {; ssh = local.ssh; path = "~/f"; content = "x"; }
resource "ensure_tree" "t" {; ssh = local.ssh; path = "~/t"; source = "src"; }
import {; to = ensure_file.found; id = jsonencode({ path = "~/found", ssh = local.ssh }); }
resource "ensure_file" "found" {; ssh = local.ssh; path = "~/found"; content = "x"; }
resource "ensure_dir" "local" { path = "@/d" }
output "whole" { value = ensure_dir.local }`)
		release.Apply()

		l = lab{l.Lab.Terraform(l.Program)}
		l.must(errors.Join(os.RemoveAll(l.Path(".terraform")), os.Remove(l.Path(".terraform.lock.hcl"))))
		l.MustRun(l.Program, "init")
		l.wantQuiet(l.wantPlan(nil))
		l.wantQuiet(l.Destroy())
		l.want(map[string]string{server.Home + "/f": "original", server.Home + "/found": "x", server.Home + "/t": absent})
	})
}
