package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const dataAsHosts = `sources:
  - terraform: .
    resources:
      terraform_data: {name: resource.slug, address: output.ipv4_address}
`

func TestTerraformExample(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	tf.Copy("examples/inventory/terraform", ".")
	tf.MustRun("terraform", "init")
	tf.Apply()
	tf.MustRun("ensure-inventory", "init", ".")
	theirs := tf.MustRun("ansible-inventory", "-i", "ensure-inventory", "--list")
	wantOutput(t, theirs, 0, `"http_port": 8080`, "192.0.2.12")
	if ours := tf.MustRun("ensure-inventory", "-i", ".", "--list"); ours != theirs {
		t.Errorf("Ansible, through the script:\n%s\nstand-in:\n%s", theirs, ours)
	}
}

func TestWorkspacesAndModules(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	tf.Write("main.tf", "module \"m\" {\n  source = \"./m\"\n  for_each = toset([\"${terraform.workspace}.b\"])\n}\n")
	tf.Write("m/main.tf", "resource \"terraform_data\" \"vm\" {\n  count = 2\n  input = { ipv4_address = \"192.0.2.${count.index}\" }\n}\n")
	tf.Write(".ensure-inventory.yml", dataAsHosts)
	tf.MustRun("terraform", "init")
	wantOutput(t, tf.Run("ensure-inventory", "report"), 1, "there is no state yet")
	tf.Apply()
	tf.MustRun("terraform", "workspace", "new", "dev")
	tf.Apply()

	wantOutput(t, tf.Run("ensure-inventory", "report"), 0, "m-dev.b-vm-0  192.0.2.0", "m-dev.b-vm-1  192.0.2.1")
	wantOutput(t, tf.Run("ensure-inventory", "report", "--workspace", "default"), 0, "m-default.b-vm-1")
	wantOutput(t, tf.Run("ensure-inventory", "report", "--workspace", "nope"), 1, "there is no workspace nope; there are default, dev")
	if selected := tf.Read(".terraform/environment"); selected != "dev" || tf.Exists("terraform.tfstate.d/nope") {
		t.Errorf("the workspaces have changed; %s is selected", selected)
	}
}

func TestEncryptedStateIsOpenedByTofu(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("tofu")
	tf.Write(".ensure-inventory.yml", dataAsHosts)
	tf.Write("main.tf", `
		terraform {
		  encryption {
		    key_provider "pbkdf2" "k" {
		      passphrase = "sixteen characters or more"
		      iterations = 200000
		    }
		    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
		    state { method = method.aes_gcm.m }
		  }
		}
		resource "terraform_data" "vm" { input = { ipv4_address = "192.0.2.1" } }`)
	tf.Apply()
	wantOutput(t, tf.Run("ensure-inventory", "report"), 0, "vm    192.0.2.1")
	wantOutput(t, tf.Run("ensure-inventory", "-i", "terraform.tfstate", "--list"), 1, "terraform.tfstate: the state is encrypted")
}

func TestRemoteStateIsPulled(t *testing.T) {
	t.Parallel()
	var writes atomic.Int32
	var forbidden atomic.Bool
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			writes.Add(1)
		}
		if forbidden.Load() {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, `{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "l", "resources": [{"mode": "managed", "type": "terraform_data",
			"name": "remote", "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"output": {"ipv4_address": "192.0.2.9"}}}]}]}`)
	}))
	defer backend.Close()
	tf := testlab.New(t).Terraform("terraform")
	tf.Write(".ensure-inventory.yml", dataAsHosts)
	tf.Write("main.tf", fmt.Sprintf("terraform {\n  backend \"http\" {\n    address = %q\n    lock_address = %[1]q\n  }\n}\n", backend.URL))
	wantOutput(t, tf.Run("ensure-inventory", "report"), 1, "`terraform state pull` failed", "terraform init")
	tf.MustRun("terraform", "init")
	tf.Write("terraform.tfstate", `{"version": 4, "resources": []}`) // left over from before the backend
	writes.Store(0)

	wantOutput(t, tf.Run("ensure-inventory", "report"), 0, "remote  192.0.2.9")
	wantOutput(t, tf.Run("ensure-inventory", "report", ".terraform/terraform.tfstate"), 1, "only the settings of a backend")
	forbidden.Store(true)
	wantOutput(t, tf.Run("ensure-inventory", "report"), 1, "`terraform state pull` failed")
	if writes.Load() != 0 {
		t.Errorf("the backend got %d writes or locks", writes.Load())
	}
}

// A provisioner runs while Terraform holds the lock on its state.
func TestStateIsReadDuringAnApply(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	tf.Write(".ensure-inventory.yml", dataAsHosts)
	tf.Write("main.tf", `resource "terraform_data" "first" { input = { ipv4_address = "192.0.2.1" } }`)
	tf.Apply()
	tf.Write("second.tf", fmt.Sprintf("resource \"terraform_data\" \"second\" {\n  provisioner \"local-exec\" { command = \"'%s' report > during\" }\n}\n", testlab.Built(t, "ensure-inventory")))
	tf.Apply()
	if during := tf.Read("during"); !strings.Contains(during, "first  192.0.2.1") {
		t.Errorf("during the apply:\n%s", during)
	}
}

func TestAHalfWrittenStateIsReadAgainWhileItIsLocked(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	const state = `{"version": 4, "resources": [{"type": "ensure_host", "name": "h", "instances": [{"attributes": {"name": "late"}}]}]}`
	file, err := os.Create(lab.Path("a.tfstate"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	fmt.Fprint(file, state[:40])
	lab.Write(".a.tfstate.lock.info", `{"ID": "left over"}`)
	wantOutput(t, lab.Run("ensure-inventory", "-i", "a.tfstate", "--list"), 1, "a.tfstate:1: the state is empty or half-written")

	if err := unix.FcntlFlock(file.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}); err != nil {
		t.Fatal(err)
	}
	lab.Write(".ensure-inventory.yml", "sources: [{terraform: a.tfstate, timeout: 100ms}]")
	wantOutput(t, lab.Run("ensure-inventory", "--graph"), 1, "Terraform holds its lock")
	time.AfterFunc(500*time.Millisecond, func() { fmt.Fprint(file, state[40:]) })
	wantOutput(t, lab.Run("ensure-inventory", "-i", "a.tfstate", "--graph"), 0, "|--late")
}

func TestLeftOverStateIsRefusedAsTerraformRefusesIt(t *testing.T) {
	t.Parallel()
	const leftOver = `{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "l", "resources": [{"mode": "managed", "type": "ensure_host", "name": "h",
		"provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"name": "old"}}]}]}`
	const remote = "terraform {\n  backend \"http\" {}\n}\n"
	for name, c := range map[string]struct {
		files   map[string]string
		refused bool
	}{
		"remote":        {map[string]string{"b.tf": remote}, true},
		"in JSON":       {map[string]string{"b.tf.json": `{"terraform": {"backend": {"http": {}}}}`}, true},
		"cloud":         {map[string]string{"b.tf": "terraform {\n  cloud {}\n}\n"}, true},
		"another path":  {map[string]string{"b.tf": "terraform {\n  backend \"local\" { path = \"elsewhere\" }\n}\n"}, true},
		"commented out": {map[string]string{"b.tf": "/*\n" + remote + "*/\n"}, false},
		"overridden": {map[string]string{
			"z.tf": remote, "a_override.tf": "terraform {\n  backend \"local\" {}\n}\n",
			".terraform/terraform.tfstate": `{"version": 3, "backend": {"type": "local", "config": {"path": null}}}`,
		}, false},
	} {
		tf := testlab.New(t).Terraform("terraform")
		tf.Write("terraform.tfstate", leftOver)
		for file, text := range c.files {
			tf.Write(file, text)
		}
		out := tf.Run("ensure-inventory", "-i", ".", "--graph")
		if refused := out.Code == 1 && strings.Contains(out.Stderr, "terraform init"); refused != c.refused || refused == strings.Contains(out.Stdout, "--old") {
			t.Errorf("%s: exit %d:\n%s", name, out.Code, out)
		}
	}
}
