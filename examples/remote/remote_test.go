package remote_test

import (
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestTerraformAndAPlaybookShareAHost(t *testing.T) {
	tf := testlab.New(t).Terraform("terraform")
	sshd := tf.SSHD()
	tf.UseCollection()
	tf.Copy("examples/remote", ".")
	tf.Setenv("ANSIBLE_SSH_CONTROL_PATH_DIR", sshd.Sockets)
	tf.Setenv("TF_VAR_machines", `{web1 = "127.0.0.1"}`)
	tf.Setenv("TF_VAR_app_root", sshd.Home+"/app")
	tf.Setenv("TF_VAR_ssh_config", sshd.Config)
	tf.Setenv("TF_VAR_sudo", "false")
	conf, root := sshd.Home+"/app/app.conf", "DocumentRoot "+sshd.Home+"/app/site\n"
	want := func(path, content string) {
		t.Helper()
		if got := tf.Read(path); got != content {
			t.Fatalf("%s holds %q, want %q", path, got, content)
		}
	}

	tf.MustRun("terraform", "init")
	tf.Apply()
	want(sshd.Home+"/app/site/index.html", tf.Read("site/index.html"))
	if sshd.Connections() == 0 {
		t.Fatal("Terraform did not use SSH")
	}

	tf.MustRun("ensure-inventory", "init", ".")
	tf.MustRun("ansible-playbook", "-i", "ensure-inventory", "site.yml")
	want(conf, root+"Threads 8\n")
	tf.WantNoChanges()

	tf.Write(conf, "DocumentRoot /tmp\nThreads 8\n")
	if out := tf.Run("ansible-playbook", "-i", "ensure-inventory", "site.yml"); out.Code == 0 || !strings.Contains(out.Stdout, `"manager": "terraform"`) {
		t.Errorf("the playbook missed the drift of Terraform's line:\n%s", out)
	}
	tf.Apply()
	want(conf, root+"Threads 8\n")

	tf.Destroy()
	want(conf, "Threads 8\n")
	if tf.Exists(sshd.Home + "/app/site") {
		t.Error("the site outlived destroy")
	}
}
