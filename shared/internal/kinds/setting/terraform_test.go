package setting_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// resource takes the key and the other attributes as HCL.
func resource(name, path, key string, attributes ...string) string {
	return fmt.Sprintf("resource \"ensure_setting\" %q {\npath = %q\nkey = %s\n%s\n}\n", name, path, key, strings.Join(attributes, "\n"))
}

func TestTerraformRepairsDriftAndGivesBackTheOriginalBytes(t *testing.T) {
	t.Parallel()
	originals := map[string]string{
		"daemon.json": "\uFEFF{\r\n\t\"ratio\": 1.50,\r\n\t\"features\": { }\r\n}",
		"kubelet.yml": "maxPods: 0x6E # each node\nlogging:\nlabels: {}\n",
		"config.toml": "[plugins]\n  [plugins.\"io.cri\"]\n    image = 'pause:3.9' # pinned\n",
		"php.ini":     "[PHP]\nexpose_php = On\n",
	}
	// first makes the parents that the second shares, and is destroyed before it.
	first := resource("size", "daemon.json", `"log-opts.max-size"`, `value = "10m"`) +
		resource("cdi", "daemon.json", `"features.cdi"`, `value = true`) +
		resource("zone", "kubelet.yml", `["labels", "example.com/zone"]`, `value = "no"`) +
		resource("new", "made/new.json", `"a.b"`, `value = [1, "2", { c = null }]`)
	second := func(pods string) string {
		return resource("file", "daemon.json", `"log-opts.max-file"`, `value = "3"`) +
			resource("kit", "daemon.json", `"features.buildkit"`, `value_json = "null"`) +
			resource("ratio", "daemon.json", `"ratio"`, `value = 0.1`) +
			resource("rack", "kubelet.yml", `"labels.rack"`, `value = 7`) +
			resource("pods", "kubelet.yml", `"maxPods"`, "value = "+pods) +
			resource("logging", "kubelet.yml", `"logging"`, `value = { format = "json", flags = ["a"] }`) +
			resource("image", "config.toml", `["plugins", "io.cri", "image"]`, `value = "pause:3.10"`) +
			resource("cgroup", "config.toml", `["plugins", "io.cri", "runc", "SystemdCgroup"]`, `value = true`) +
			resource("expose", "php.ini", `"expose_php"`, `value = false`) +
			resource("newer", "made/new.json", `"a.d"`, `value = {}`)
	}
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		for name, text := range originals {
			tf.Write(name, text)
		}
		tf.Config(first)
		tf.Apply()
		tf.Config(first + second("250"))
		if out := tf.Apply(); strings.Contains(out.String(), "Warning") {
			t.Errorf("an ordinary run warns:\n%s", out)
		}
		applied := "maxPods: 250 # each node\nlogging:\n  flags:\n    - a\n  format: json\nlabels:\n  example.com/zone: \"no\"\n  rack: 7\n"
		wantFile(tf.Lab, "kubelet.yml", applied)
		wantFile(tf.Lab, "php.ini", "[PHP]\nexpose_php = Off\n")

		tf.Write("kubelet.yml", strings.Replace(applied, "250", "250.0", 1))
		tf.WantNoChanges()
		tf.Write("kubelet.yml", strings.Replace(applied, "250", "9", 1))
		wantOutput(t, tf.Plan(), 2, "value = 9 -> 250")

		tf.Config(second("300"))
		tf.Apply()
		wantFile(tf.Lab, "kubelet.yml", "maxPods: 300 # each node\nlogging:\n  flags:\n    - a\n  format: json\nlabels:\n  rack: 7\n")
		tf.Destroy()
		for name, text := range originals {
			wantFile(tf.Lab, name, text)
		}
		if tf.Exists("made") {
			t.Error("the folder that was made for a setting is left")
		}
	})
}

func TestTerraformImportsASetting(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	const text = "a.b:\n  c: [1.0, x]\nport: 80\n"
	tf.Write("app.yml", text)
	tf.Write("app.ini", "[db]\nport = 5432\n")
	tf.Config(resource("list", "app.yml", `["a.b", "c"]`, `value = [1, "x"]`) + resource("port", "app.yml", `"port"`, `value = 80`) +
		resource("ini", "app.ini", `"db.port"`, `value = 5432`))
	wantOutput(t, tf.Run("terraform", "import", "ensure_setting.port", "app.yml:missing"), 1, "no such setting")
	tf.MustRun("terraform", "import", "ensure_setting.list", `app.yml:"a.b".c`)
	tf.MustRun("terraform", "import", "ensure_setting.port", "app.yml:port")
	tf.MustRun("terraform", "import", "ensure_setting.ini", "app.ini:db.port")
	tf.WantNoChanges()
	tf.Destroy()
	wantFile(tf.Lab, "app.yml", text)
}

func TestAWriteOnlyValueIsStoredNowhere(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	const secret = "s3cret-marker"
	tf.Setenv("TF_VAR_password", secret)
	tf.Config("variable \"password\" { ephemeral = true }\n" +
		resource("db", "app.json", `"db"`, `value_wo = { password = var.password, port = 5432 }`))
	_, planned := tf.Changes()
	shown := planned.String() + tf.MustRun("terraform", "show", "-json", "tfplan").String() + tf.Apply().String()
	applied := "{\n  \"db\": {\n    \"password\": \"" + secret + "\",\n    \"port\": 5432\n  }\n}\n"
	wantFile(tf.Lab, "app.json", applied)
	tf.WantNoChanges()

	tf.Write("app.json", strings.Replace(applied, "5432", "1", 1))
	shown += tf.Apply().String()
	wantFile(tf.Lab, "app.json", applied)
	if strings.Contains(shown+tf.Read("terraform.tfstate")+tf.Read(tf.State), secret) {
		t.Errorf("the secret is shown or stored:\n%s", shown)
	}
}

func TestTerraformRefusesAParentBesideItsChild(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	tf.Config(resource("parent", "a.json", `"a"`, `value = { b = 1 }`) + resource("child", "a.json", `"a.b"`, `value = 1`))
	wantOutput(t, tf.Plan(), 1, "conflict")
}

func TestTerraformMovesASettingAndDeletesOnRequest(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	tf.Write("a.toml", "kept = 1\nold = 1\n")
	deleted := resource("deleted", "a.toml", `"old"`, `value = 2`, `on_destroy = "delete"`)
	tf.Config(deleted + resource("moved", "a.toml", `"a.b.c"`, `value = 1`))
	tf.Apply()
	tf.Config(deleted + resource("moved", "a.toml", `["a", "d"]`, `value = ["x"]`))
	tf.Apply()
	wantFile(tf.Lab, "a.toml", "kept = 1\nold = 2\n\n[a]\nd = [\"x\"]\n")
	tf.Destroy()
	wantFile(tf.Lab, "a.toml", "kept = 1\n")
}
