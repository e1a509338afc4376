package compatibility

import (
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const hostResources = `
resource "ensure_dir" "app" {
  path = "host/app/data"
  mode = "0750"
}
resource "ensure_file" "motd" {
  path    = "host/motd"
  content = "ours\n"
  mode    = "0640"
}
resource "ensure_file" "token" {
  path       = "host/token"
  content_wo = "secret"
  mode       = "0600"
}
resource "ensure_line" "port" {
  path       = "host/sshd_config"
  line       = "Port 2222"
  region_end = "^Match "
}
resource "ensure_line" "dns" {
  path    = "host/sshd_config"
  line_wo = "UseDNS no"
  key     = "UseDNS"
}
resource "ensure_line" "keyless" {
  path = "host/obsolete"
  line = "db:5432:app:word"
}
resource "ensure_block" "cluster" {
  path    = "host/hosts"
  name    = "cluster"
  content = "192.0.2.1 db"
}
resource "ensure_mode" "crontab" {
  path = "host/crontab"
  mode = "0600"
}
resource "ensure_link" "current" {
  path   = "host/current"
  target = "releases/2"
}
resource "ensure_tree" "site" {
  path   = "host/www"
  source = "site"
}
resource "ensure_custom" "port" {
  kind    = "ini"
  path    = "host/app.ini"
  options = { section = "db", key = "port", value = 5432 }
}
resource "ensure_host" "web" {
  name   = "web1"
  groups = ["web"]
  vars   = { ports = [80, 443] }
}
resource "ensure_group" "prod" {
  name     = "prod"
  children = ["web"]
}
`

// upgrade swaps the release's provider for today's, and keeps Terraform's state.
func upgrade(lab *testlab.Lab, program string) *testlab.Terraform {
	lab.MustRun("rm", "-r", ".terraform", ".terraform.lock.hcl")
	tf := lab.Terraform(program)
	tf.Config(tf.Read("main.tf"))
	return tf
}

func TestTheReleasesResourcesPlanNothingAndRevert(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			lab := newHost(t)
			original := snapshot(lab)
			release := lab.Release().Terraform(program)
			release.Config(hostResources)
			release.Apply()

			tf := upgrade(lab, program)
			tf.WantNoChanges()
			wantExit(lab, lab.Run("ensure", "drift", "--strict"), 0)
			wantExit(lab, lab.Run("ensure-inventory", "-i", "terraform.tfstate", "--graph"), 0, "@prod", "web1")
			tf.Destroy()
			wantHost(lab, original)
		})
	}
}

func TestTheReleaseReadsTheClaimsOfTodaysProvider(t *testing.T) {
	t.Parallel()
	lab := newHost(t)
	original, release := snapshot(lab), lab.Release()
	tf := lab.Terraform("terraform")
	tf.Config(hostResources)
	tf.Apply()

	wantExit(release, release.Run("ensure", "drift", "--strict"), 0)
	wantExit(release, release.Run("ensure", "file", "host/motd", "theirs"), 1, "terraform")
	release.MustRun("ensure", "dir", "elsewhere") // it rewrites the state file, and sweeps the originals
	tf.Destroy()
	wantHost(lab, original)
}
