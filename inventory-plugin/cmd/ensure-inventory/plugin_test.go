package main

import (
	"os"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestPluginsBuildOnTerraformState(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	testlab.Tool(t, "ansible-inventory")
	lab.Write("inv/1.tfstate", `{"version": 4, "resources": [{"type": "aws_instance", "name": "w", "instances": [{"attributes": {"public_ip": "203.0.113.1", "tags": {"Role": "db"}}}]}]}`)
	lab.Write("inv/2.ini", "[static]\nw port=1")
	lab.Write("inv/3.yml", "plugin: constructed\ncompose: {port: port + 1}\nkeyed_groups: [{key: tf_tags.Role, prefix: role}]")
	lab.Write("inv/group_vars/role_db.yml", "size: 9")
	wantOutput(t, lab.Run("ensure-inventory", "explain", "w", "-i", "inv"), 0,
		"port = 2\n  set at inv/3.yml\n  overrides 1 at inv/2.ini:2", "size = 9", "set at inv/1.tfstate (aws_instance.w)")

	lab.Write("inv/4.yml", "plugin: no.such.plugin")
	wantOutput(t, lab.Run("ensure-inventory", "-i", "inv", "--graph", "--skip-unreadable"), 0, "@role_db:", "warning: skipped: inv/4.yml: ")
}

func TestAScriptThatReadsItsOwnFolderEndsBesideAPlugin(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	testlab.Tool(t, "ansible-inventory")
	lab.Write("inv/a.toml", "[g.hosts.h]")
	// It counts its runs, so that a failure ends too.
	script := "#!/bin/sh\necho >> runs\ntest $(wc -l < runs) -le 2 && exec " + testlab.Built(t, "ensure-inventory") + " -i inv --list"
	if err := os.Chmod(lab.Write("inv/self.sh", script), 0o755); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, lab.Run("ensure-inventory", "-i", "inv", "--graph", "--source-timeout", "10m"), 0, "|--h")
}

func TestAPluginIsRefusedWhereTheAnswerWouldNotBeExact(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	testlab.Tool(t, "ansible-inventory")
	lab.Write("a.toml", "[g.hosts.h]")
	lab.Write("vars/c.yml", "plugin: constructed\nuse_vars_plugins: true")
	lab.Write("vars/group_vars/all", "")
	wantOutput(t, lab.Run("ensure-inventory", "-i", "a.toml", "--list", "--yaml"), 1, "for --yaml and --vars, ask ansible-inventory itself")
	wantOutput(t, lab.Run("ensure-inventory", "-i", "vars", "--list"), 1, "vars/c.yml: with use_vars_plugins")
	wantOutput(t, lab.Run("ensure-inventory", "init", "a.toml"), 1, "give this file to Ansible with an -i of its own")

	cmd := lab.Command("ensure-inventory", "-i", "a.toml", "--list")
	cmd.Env = append(cmd.Env, "PATH="+lab.Dir)
	wantOutput(t, lab.Capture(cmd), 1, "a.toml: only Ansible reads TOML, and ansible-inventory is not installed")
}
