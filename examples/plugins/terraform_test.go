package plugins_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const configuration = `
provider "ensure" {
  plugin_dirs = [%q]
}

resource "ensure_custom" "port" {
  kind    = "ini"
  path    = "app.ini"
  options = { section = "db", key = "port", value = 5432 }
}

resource "ensure_custom" "pool" {
  count   = 12
  kind    = "ini"
  path    = "app.ini"
  options = { section = "pool", key = "worker${count.index}", value = "on" }
}
`

func TestFromTerraform(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		// The wrapper notes each start, with the provider process that made it.
		wrapper := tf.Write("plugins/ensure-kind-ini", fmt.Sprintf("#!/bin/sh\necho $PPID >>'%s'\nexec '%s/ensure-kind-ini'\n", tf.Path("starts"), pluginDir(t)))
		if err := os.Chmod(wrapper, 0o755); err != nil {
			t.Fatal(err)
		}
		tf.Write("app.ini", original)
		tf.Config(fmt.Sprintf(configuration, tf.Path("plugins")))

		tf.Apply()
		applied := tf.Read("app.ini")
		if !strings.HasPrefix(applied, edited+"\r\n\r\n[pool]\r\n") || strings.Count(applied, " = on") != 12 {
			t.Fatalf("app.ini holds %q", applied)
		}
		tf.WantNoChanges()

		tf.Write("app.ini", strings.Replace(applied, "5432", "9", 1))
		wantOutput(t, tf.Apply(), 0, "0 added, 1 changed, 0 destroyed")
		wantFile(tf.Lab, "app.ini", applied)

		tf.Write("site.yml", "resources: [{kind: ini, path: app.ini, section: db, key: port, value: 2}]")
		tf.Setenv("ENSURE_PLUGIN_PATH", pluginDir(t))
		wantOutput(t, tf.Run("ensure", "apply", "site.yml"), 1, "terraform", "takeover")

		tf.Destroy()
		wantFile(tf.Lab, "app.ini", original)

		started := map[string]bool{}
		for provider := range strings.FieldsSeq(tf.Read("starts")) {
			if started[provider] {
				t.Errorf("the provider process %s started the plugin twice", provider)
			}
			started[provider] = true
		}
	})
}

func TestADestroyWithoutThePluginOfAnothersClaimLeavesTheFile(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	tf.Write("app.ini", "[db]\n")
	tf.Config("resource \"ensure_line\" \"port\" {\n  path = \"app.ini\"\n  line = \"port = 5432\"\n}\n")
	tf.Apply()
	tf.Write("site.yml", "resources: [{kind: ini, path: app.ini, section: db, key: port, value: 5432}]")
	tf.MustRun("ensure", "apply", "site.yml", "--plugin-dir", pluginDir(t))
	wantOutput(t, tf.Destroy(), 0, "cannot be checked")
	wantFile(tf.Lab, "app.ini", claimed)
}
