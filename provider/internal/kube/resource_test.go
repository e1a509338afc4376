package kube_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestLifecycle(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		m := moduleOf(tf)
		m.resource("content = " + heredoc(configMap("a", "key: one"), configMap("b", "")))
		m.want(m.Apply(), 0, `+ "ConfigMap/a"`, "content = (sensitive value)")
		m.tap.Requests()
		m.WantNoChanges()
		m.wantNoWrites()

		m.kube.Edit(t, m.expand(configMaps+"a"), `{"data": {"key": "edited"}}`)
		m.kube.Delete(t, m.expand(configMaps+"b"))
		m.want(m.Plan("-out=saved"), 2, "updated in-place", `- "ConfigMap/NS/a" = [ - "data.key", ]`, `- "ConfigMap/NS/b" = [ - "(missing)", ]`)
		m.kube.Edit(t, m.expand(configMaps+"a"), `{"metadata": {"labels": null}}`) // The saved plan must survive more drift.
		m.Apply("saved")
		if data := fmt.Sprint(m.get(configMaps + "a")["data"]); data != "map[key:one]" {
			t.Errorf("after the repair, data is %s", data)
		}

		m.resource("content = " + heredoc(configMap("a", "key: two")))
		m.want(m.Apply(), 0, `~ changes = { + "ConfigMap/NS/a" = [ + "updated", + "data.key", ] + "ConfigMap/NS/b" = [ + "deleted", ] }`)
		m.want(m.Plan("-refresh-only"), 0)
		m.wantGone(configMaps + "b")
		m.Destroy()
		m.wantGone(configMaps + "a")
		m.wantGone(configMaps + "ensure-set-app")
	})
}

func TestExampleAppliesAndIsImported(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	kube := testlab.SharedKube(t)
	tf.Setenv("TF_VAR_kubeconfig", kube.Kubeconfig)
	tf.Copy("examples/resources/ensure_manifest", ".")
	tf.Config("")
	tf.Apply()
	if kube.Get(t, "/api/v1/namespaces/shop/serviceaccounts/web") == nil {
		t.Error("the service account does not exist")
	}
	kube.Edit(t, "/apis/apps/v1/namespaces/shop/deployments/web/scale", `{"spec": {"replicas": 7}}`)
	tf.WantNoChanges()

	tf.MustRun("terraform", "state", "rm", "ensure_manifest.shop", "ensure_manifest.web")
	if out := tf.Run("terraform", "import", "ensure_manifest.web", "absent"); out.Code == 0 || !strings.Contains(out.Stderr, "no such set") {
		t.Errorf("the import of a set that does not exist gave:\n%s", out)
	}
	tf.MustRun("sh", "-e", "import.sh")
	tf.Apply()
	if summaries := strings.Count(tf.Read("terraform.tfstate"), "unchanged=2 changed=0"); summaries != 2 {
		t.Errorf("the apply after the import changed objects:\n%s", tf.Read("terraform.tfstate"))
	}
}

func TestSecretsReachNoPlanOrState(t *testing.T) {
	m := newModule(t)
	var seen strings.Builder
	record := func(out testlab.Output, code int, parts ...string) {
		t.Helper()
		seen.WriteString(m.want(out, code, parts...) + m.Read("terraform.tfstate"))
	}
	m.Setenv("TF_LOG", "debug")
	m.Setenv("TF_LOG_PATH", m.Path("log"))
	m.Write("variables.tf", "variable \"secret\" {\n type = string\n ephemeral = true\n sensitive = true\n}\n")
	content := "content_wo = " + heredoc(secret("${var.secret}"), configMap("b", "key: one"),
		"{apiVersion: NS.example.com/v1, kind: Database, metadata: {name: main}, password: ${var.secret}}",
		`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: databases.NS.example.com}, spec: {
  group: NS.example.com, scope: Namespaced, names: {kind: Database, plural: databases},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {password: {type: string}}}}}]}}`)
	m.Setenv("TF_VAR_secret", "hunter1")
	m.resource(content)
	record(m.Apply(), 0)
	m.WantNoChanges()

	m.Setenv("TF_VAR_secret", "hunter2")
	m.resource(content + "content_wo_version = 1")
	record(m.Apply(), 0, `"Database.NS.example.com/NS/main" = [ + "updated", + "password", ] + "Secret/NS/login" = [ + "updated", + "data.password", ]`)
	m.Setenv("TF_VAR_secret", "hunter3")
	m.WantNoChanges()
	m.kube.Edit(t, m.expand(configMaps+"b"), `{"data": {"key": "edited"}}`)
	record(m.Plan(), 2, `"ConfigMap/NS/b" = [ + "updated", + "data.key", ]`)

	m.Write("login.yaml", secret("hunter4"))
	m.resource("paths = [\"login.yaml\"]\n show_values = true")
	record(m.Apply(), 0, "data.password: (hidden) -> (hidden)")
	m.Write("login.yaml", secret("hunter5"))
	record(m.Plan(), 2, `- "Secret/NS/login" = [ - "data.password", ]`)

	if leak := regexp.MustCompile(`.{0,80}(hunter|aHVudGVy).{0,20}`).FindString(seen.String() + m.Read("log")); leak != "" {
		t.Errorf("a secret got out: %s", leak)
	}
}

func TestClusterFromAResourceThatDoesNotExistYet(t *testing.T) {
	m := newModule(t)
	m.Setenv("KUBECONFIG", m.Path("kubeconfig"))
	cluster := fmt.Sprintf("resource \"terraform_data\" \"cluster\" {\n input = {host = %q, ca = %q}\n}\n", m.tap.URL, m.tap.CA)
	m.Write("cluster.tf", cluster)
	m.provider(`host = terraform_data.cluster.output.host
		cluster_ca_certificate = terraform_data.cluster.output.ca
		exec {
			command = "/bin/sh"
			args    = ["-c", "echo \"$CREDENTIAL\""]
			env = {CREDENTIAL = jsonencode({
				apiVersion = "client.authentication.k8s.io/v1beta1", kind = "ExecCredential", status = {token = "` + testlab.KubeAdmin + `"}
			})}
		}`)
	m.resource("content = " + heredoc(configMap("a", "")))
	wantNoRequests := func() {
		t.Helper()
		if requests := m.tap.Requests(); len(requests) > 0 {
			t.Errorf("the plan sent %q", requests)
		}
	}
	m.want(m.Plan(), 2, `+ "ConfigMap/a"`)
	wantNoRequests()
	m.Apply()
	uid := m.uidOfA()

	m.tap.Requests()
	m.want(m.Plan("-replace=terraform_data.cluster", "-out=saved"), 2, "Warning: The set app could not be compared", "1 to add, 1 to change, 1 to destroy")
	wantNoRequests()
	m.Apply("saved")
	if m.uidOfA() != uid {
		t.Error("the object was recreated")
	}
}

func TestProviderNeverPicksACluster(t *testing.T) {
	m := newModule(t)
	m.Setenv("KUBECONFIG", m.Path("kubeconfig"))
	m.Write(filepath.Join(m.Home, ".kube", "config"), m.Read("kubeconfig"))
	m.resource("content = " + heredoc(configMap("a", "")))
	for settings, want := range map[string]string{
		`host = ""`:             "names no cluster",
		`kubeconfig = "absent"`: "no such file",
		"kubeconfig = \"kubeconfig\"\n context = \"\"": "context is empty",
		"kubeconfig = \"\"\n context = \"test\"":       "kubeconfig is empty",
		"kubeconfig = \"kubeconfig\"\n host = \"\"":    "host is empty",
	} {
		m.provider(settings)
		m.want(m.tryApply(), 1, "1 to add", want)
	}
	m.Write("provider.tf", "")
	m.want(m.tryApply(), 1, "1 to add", "names no cluster")
	if requests := m.tap.Requests(); len(requests) > 0 {
		t.Errorf("another cluster got %q", requests)
	}
}

func TestBadConfigurationFailsThePlan(t *testing.T) {
	m := newModule(t)
	m.Write("job.yaml", "---\n{apiVersion: batch/v1, kind: Job, metadata: {generateName: x-}}")
	for arguments, want := range map[string]string{
		``:                                   "Exactly one of these attributes must be configured",
		`content = "kind: Pod"`:              "content:1 (document 1): apiVersion is missing",
		`paths = ["job.yaml"]`:               "job.yaml:2 (document 1): Job: metadata.name is missing",
		"paths = [\"x\"]\n timeout = \"30\"": `option "timeout": expected a duration`,
		"count = 2\n content = " + heredoc(configMap("c${count.index}", "")): "two resources have the set NS/app",
	} {
		m.resource(arguments)
		m.want(m.Plan(), 1, want)
	}
}

func TestFailedCreateIsFinishedByARerunOrUndoneByADestroy(t *testing.T) {
	broken := "{apiVersion: v1, kind: Service, metadata: {name: web}}"
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		m := moduleOf(tf)
		m.resource("content = " + heredoc(configMap("a", ""), broken))
		m.want(m.tryApply(), 1, "Service/NS/web", "spec.ports")
		m.Destroy()
		m.wantGone(configMaps + "a")

		m.resource("content = " + heredoc(configMap("a", ""), configMap("b", ""), broken))
		m.want(m.tryApply(), 1)
		uid := m.uidOfA()
		m.resource("content = " + heredoc(configMap("a", "")))
		m.Apply()
		m.wantGone(configMaps + "b")
		if m.uidOfA() != uid {
			t.Error("the rerun deleted what the first run had applied")
		}
	})
}

func TestReplacingOrRenamingLeavesTheObjectsThere(t *testing.T) {
	m := newModule(t)
	content := "content = " + heredoc(configMap("a", ""))
	m.resource(content)
	m.Apply()
	uid := m.uidOfA()
	m.Apply("-replace=ensure_manifest.app")
	if m.uidOfA() == uid {
		t.Error("-replace did not recreate the object")
	}

	uid = m.uidOfA()
	m.resource(content + "lifecycle { create_before_destroy = true }")
	m.Apply("-replace=ensure_manifest.app")
	m.Write("main.tf", strings.Replace(m.Read("main.tf"), `name = "app"`, `name = "renamed"`, 1))
	m.want(m.Apply(), 0, "0 added, 1 changed, 0 destroyed")
	m.wantGone(configMaps + "ensure-set-app")
	if m.uidOfA() != uid {
		t.Error("the object was recreated")
	}

	m.kube.Delete(t, m.expand(configMaps+"ensure-set-renamed"))
	m.want(m.Apply(), 0, `"ConfigMap/NS/ensure-set-renamed" = [ - "(missing)", ]`)
	m.WantNoChanges()
}

func TestCreateDoesNotPruneASetThatExists(t *testing.T) {
	m := newModule(t)
	m.MustRun("ensure", "manifest", "apply", "--kubeconfig=kubeconfig", "--name=app", "-n", m.name, "-f", m.Write("old.yaml", configMap("old", "")))
	m.tap.Requests()
	m.resource("content = " + heredoc(configMap("a", "")))
	m.want(m.tryApply(), 1, "already has a set NS/app", "deleted ConfigMap/NS/old")
	m.wantNoWrites()
	m.resource("takeover = true\n content = " + heredoc(configMap("a", "")))
	m.Apply()
	m.wantGone(configMaps + "old")
}

func TestRenameDoesNotPruneASetThatExists(t *testing.T) {
	m := newModule(t)
	m.MustRun("ensure", "manifest", "apply", "--kubeconfig=kubeconfig", "--name=taken", "-n", m.name, "-f", m.Write("old.yaml", configMap("old", "")))
	m.resource("content = " + heredoc(configMap("a", "")))
	m.Apply()
	m.tap.Requests()
	m.Write("main.tf", strings.Replace(m.Read("main.tf"), `name = "app"`, `name = "taken"`, 1))
	m.want(m.tryApply(), 1, "already has a set NS/taken", "deleted ConfigMap/NS/old")
	m.wantNoWrites()
}

func TestFailedRenameIsFinishedUndoneOrDestroyed(t *testing.T) {
	m := newModule(t)
	configure := func(name string, documents ...string) {
		m.resource("content = " + heredoc(append(documents, configMap("a", ""))...))
		m.Write("main.tf", strings.Replace(m.Read("main.tf"), `name = "app"`, `name = "`+name+`"`, 1))
	}
	failToRename := func(name string) {
		t.Helper()
		configure(name, "{apiVersion: v1, kind: Service, metadata: {name: web}}")
		m.want(m.tryApply(), 1, "spec.ports")
	}
	configure("first", configMap("b", ""))
	m.Apply()
	uid := m.uidOfA()

	failToRename("second")
	configure("second")
	m.Apply()
	m.wantGone(configMaps + "b")

	failToRename("third")
	configure("second")
	m.Apply()
	if m.uidOfA() != uid {
		t.Error("the object was recreated")
	}

	failToRename("fourth")
	m.Destroy()
	for _, name := range []string{"a", "ensure-set-first", "ensure-set-second", "ensure-set-third", "ensure-set-fourth"} {
		m.wantGone(configMaps + name)
	}
}

func TestApplyLockStopsWritesButNoPlan(t *testing.T) {
	m := newModule(t)
	m.Write("provider.tf", "provider \"ensure\" {\n lock_file = \"apply.lock\"\n kubernetes { kubeconfig = \"kubeconfig\" }\n}\n")
	m.resource("content = " + heredoc(configMap("a", "key: one")))
	m.MustRun("ensure", "lock", "run", "--lock-file=apply.lock", "--", "terraform", "apply", "-auto-approve")

	m.Write("apply.lock", "")
	m.tap.Requests()
	m.resource("content = " + heredoc(configMap("a", "key: two")))
	m.want(m.tryApply(), 1, "1 to change", "the lock")
	m.want(m.Run("terraform", "destroy", "-auto-approve"), 1, "1 to destroy", "the lock")
	m.wantNoWrites()
}
