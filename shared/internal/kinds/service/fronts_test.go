package service_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestOverSSH(t *testing.T) {
	r := newRig(t)
	server := r.SSHD()
	r.Write("site.yml", fmt.Sprintf(`resources:
- {kind: file, path: %s/app.conf, content: two}
- {kind: service, name: app, scope: user, running: true, enabled: false, watch: %[1]s/app.conf}
- {kind: command, name: nested, shell: '"$ENSURE" dir ~/$NAME', environment: {NAME: made, ENSURE: %s}, triggers: [1, {a: b}], timeout: 1m}`,
		r.Dir, testlab.Built(t, "ensure")))
	ssh := " --ssh=target --ssh-config=" + server.Config
	r.ensure(0, "changed=3", "apply site.yml"+ssh)
	r.ensure(0, "changed=0", "apply site.yml"+ssh)
	r.wantLog("start:two")
	if !r.Exists(server.Home + "/made") {
		t.Error("the command did not run on the target")
	}
	r.ensure(1, "exit code 4 oops", "command fails --creates x --shell echo${IFS}oops;exit${IFS}4"+ssh)
	r.Write("app.conf", "three")
	r.ensure(3, "service:user/app.service: has not seen", "drift"+ssh)
	r.ensure(0, "command:nested", "state forget nested"+ssh)
}

func TestFromAnsible(t *testing.T) {
	r := newRig(t)
	r.UseCollection()
	r.UseSSHD(r.SSHD())
	r.Copy("examples/ansible/service.yml", "example.yml")
	r.want(r.Run("ansible-playbook", "-i", "localhost,", "-c", "local", "example.yml", "--check"), 0, "changed=3")
	r.want(r.Run("ansible-playbook", "-i", "localhost,", "-c", "local", "example.yml", "example.yml"), 0, "ok=6 changed=3")
	if state := r.Show("worker", "ActiveState"); state != "active" {
		t.Errorf("the example's unit is %s", state)
	}
	r.Copy("shared/internal/kinds/service/testdata/play.yml", "play.yml")
	r.MustRun("ansible-playbook", "-i", "target,", "-e", "work="+r.Dir, "play.yml")
	r.wantLog("start:one reload:two")
}

// wantPlanned saves a plan, and wants these effects in it and no warning.
func (r rig) wantPlanned(tf *testlab.Terraform, want string) {
	r.T.Helper()
	_, out := tf.Changes()
	var effects []string
	for _, match := range regexp.MustCompile(`\+ (restart|reload|run) += \(known after apply\)`).FindAllStringSubmatch(out.Stdout, -1) {
		effects = append(effects, match[1])
	}
	if strings.Join(effects, " ") != want || strings.Contains(out.String(), "Warning") {
		r.T.Fatalf("want a plan with %q:\n%s", want, out)
	}
}

func TestFromTerraform(t *testing.T) {
	testlab.EachTerraform(t, func(_ *testing.T, tf *testlab.Terraform) {
		r, provider := rigIn(tf.Lab), ""
		if tf.Program == "tofu" {
			provider = fmt.Sprintf("provider \"ensure\" {\n ssh = { host = \"target\", config_file = %q }\n}\n", r.SSHD().Config)
		}
		configure := func(content string, enabled bool) {
			tf.Config(provider + fmt.Sprintf(`
resource "ensure_file" "conf" {
  path    = "%s/app.conf"
  content = %q
}
resource "ensure_command" "show" {
  name  = "show"
  argv  = ["cat", "app.conf"]
  chdir = dirname(ensure_file.conf.path)
  watch = ["app.conf"]
}
resource "ensure_service" "app" {
  name    = "app"
  running = true
  enabled = %v
  watch   = [ensure_file.conf.path]
}
output "shown" { value = ensure_command.show.stdout }`, r.Dir, content, enabled))
		}
		configure("two", true)
		tf.Apply()
		r.wantUnit("active enabled")
		r.wantLog("start:two")

		configure("three", true)
		r.wantPlanned(tf, "run restart")
		r.want(tf.Apply("tfplan"), 0, `shown = "three"`)
		r.wantLog("start:three")
		tf.WantNoChanges()

		configure("three", false)
		r.wantPlanned(tf, "")
		tf.Apply("tfplan")
		r.wantUnit("active disabled")

		configure("bad", true)
		r.want(tf.Run(tf.Program, "apply", "-auto-approve"), 1, "Active: failed")
		configure("three", true)
		tf.Apply()
		r.wantLog("start:three")

		tf.Destroy()
		r.wantUnit("inactive disabled")
		r.ensure(0, "no claims", "state list")
	})
}

func TestDestroyFollowsOnDestroy(t *testing.T) {
	r := newRig(t)
	tf := r.Terraform("terraform")
	var config string
	for _, way := range []string{"revert", "keep", "delete"} {
		r.Unit(way+".service", r.unitText())
		r.Ctl("start", way)
		config += fmt.Sprintf("resource \"ensure_service\" %q {\n name = %[1]q\n running = true\n enabled = true\n on_destroy = %[1]q\n}\n", way)
	}
	tf.Config(config + "import {\n to = ensure_service.keep\n id = \"keep\"\n}\n")
	tf.Apply()
	r.Ctl("stop", "revert")
	r.want(tf.Apply(), 0, "0 added, 1 changed")
	tf.Destroy()
	for way, want := range map[string]string{"revert": "active disabled", "keep": "active enabled", "delete": "inactive disabled"} {
		if got := r.Show(way, "ActiveState") + " " + r.Show(way, "UnitFileState"); got != want {
			t.Errorf("%s left the unit %s, want %s", way, got, want)
		}
	}
}

func TestAPlanRefusesResourcesThatWouldUndoEachOther(t *testing.T) {
	r := newRig(t)
	tf := r.Terraform("terraform")
	tf.Config(`
resource "ensure_service" "both" {
  for_each = { app = true, "app.service" = false }
  name     = each.key
  running  = each.value
}
resource "ensure_command" "both" {
  count    = 2
  name     = "same"
  argv     = ["true"]
  triggers = count.index
}`)
	out := r.want(tf.Plan(), 1, "conflict over the service app.service")
	r.want(out, 1, "conflict over the command same")
}

func TestTriggersLastInTerraformWithNoStateFile(t *testing.T) {
	t.Parallel()
	r := rig{Lab: testlab.New(t)}
	tf := r.Terraform("terraform")
	tf.Config(`
provider "ensure" { record = false }
variable "release" { default = 1 }
resource "terraform_data" "release" { input = var.release }
resource "ensure_command" "migrate" {
  name        = "migrate"
  shell       = "echo $RELEASE >>log"
  environment = { RELEASE = terraform_data.release.output }
  triggers    = { release = terraform_data.release.output }
}`)
	tf.Apply()
	tf.WantNoChanges()
	r.want(tf.Apply("-var=release=2"), 0, "+ run = (known after apply)")
	r.wantLog("1 2")
}

func TestAnUnmodifiedPlayMayEditAWatchedFile(t *testing.T) {
	r := newRig(t)
	r.UseCollection()
	r.UseSSHD(r.SSHD())
	r.Setenv("ANSIBLE_TRANSPORT", "ensure.core.ssh")
	r.ensure(0, "started", "service app --running --watch app.conf")
	r.Write("play.yml", `[{hosts: all, tasks: [{copy: {dest: "{{ f }}", content: two}}, {shell: "printf three >{{ f }}"}]}]`)
	if out := r.MustRun("ansible-playbook", "-i", "target,", "-e", "f="+r.Path("app.conf"), "play.yml"); strings.Contains(out.String(), "WARNING") {
		t.Errorf("the play drew a warning:\n%s", out)
	}
	r.ensure(0, "restarted", "service app --running --watch app.conf")
	r.wantLog("start:one start:three")
}
