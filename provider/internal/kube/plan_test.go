package kube_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func deployment(spec string) string {
	return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {` + spec + `, selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}}}`
}

func (m *module) wantNoWarning(out testlab.Output) testlab.Output {
	m.T.Helper()
	if strings.Contains(out.String(), "Warning") {
		m.T.Errorf("an ordinary run warns:\n%s", out)
	}
	return out
}

func TestSavedPlanShowsTheChangesOfEveryInstance(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		m := moduleOf(tf)
		m.kube.Create(t, "/api/v1/namespaces", m.expand("metadata: {name: NS-production}"))
		configure := func(replicas, properties string) {
			crd := `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.${each.key}.example.com}, spec: {
  group: ${each.key}.example.com, scope: Namespaced, names: {kind: Thing, plural: things},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {` + properties + `}}}}]}}`
			m.Config(m.expand(`resource "ensure_manifest" "app" {
				for_each    = toset(["NS", "NS-production"])
				name        = "app"
				namespace   = each.key
				show_values = true
				content     = ` + heredoc(deployment("replicas: "+replicas), crd) + "}"))
		}
		configure("5", "a: {type: string}")
		m.wantNoWarning(m.Apply())
		configure("0", "b: {type: string}, c: {type: integer}")
		m.wantNoWarning(m.Plan("-out=saved"))
		m.want(m.Run(m.Program, "show", "saved"), 0,
			`"Deployment/NS/web" = [ + "updated", + "spec.replicas: 5 -> 0", ]`, `"Deployment/NS-production/web" = [ + "updated", + "spec.replicas: 5 -> 0", ]`,
			`things.NS.example.com" = [ + "updated", + "spec.versions[name=v1].schema", ]`)
		m.Apply("saved")
	})
}

func TestSavedPlanAppliesNothingElse(t *testing.T) {
	m := newModule(t)
	write := func(value string) {
		m.Write("app.yaml", configMap("a", "key: "+value)+"\n---\n"+configMap("b", "key: one"))
	}
	m.resource(`paths = ["app.yaml"]`)
	write("one")
	m.want(m.Plan("-out=saved"), 2)
	write("edited")
	m.want(m.Run("terraform", "apply", "saved"), 1, "files_digest")
	m.wantNoWrites()
	m.Apply()

	write("two")
	m.want(m.Plan("-out=saved"), 2)
	write("three")
	m.tap.Requests()
	m.want(m.Run("terraform", "apply", "saved"), 1, "files_digest", "The files of the set app have changed", "Make a new plan")
	m.want(m.Plan("-out=saved"), 2)
	m.kube.Edit(t, m.expand(configMaps+"b"), `{"data": {"key": "hotfix"}}`)
	m.want(m.Run("terraform", "apply", "saved"), 1, "the cluster has changed since the plan was made", "updated ConfigMap/NS/b data.key")
	m.wantNoWrites()
	m.Apply()
	m.Write("app.yaml", "# A comment is no change.\n"+m.Read("app.yaml"))
	m.WantNoChanges()
}

func TestFirstPlanAsksTheCluster(t *testing.T) {
	m := newModule(t)
	m.resource("content = " + heredoc(deployment("replicaz: 2")))
	m.want(m.Plan(), 1, "The manifest of the set app is invalid", "spec.replicaz")

	m.kube.Create(t, m.expand(strings.TrimSuffix(configMaps, "/")), configMap("a", "key: theirs"))
	m.resource("content = " + heredoc(configMap("a", "key: ours"), configMap("b", "")))
	m.want(m.wantNoWarning(m.Apply()), 0, `"ConfigMap/NS/a" = [ + "updated", + "adopted: it exists, and is in no set", + "data.key",`, `"ConfigMap/NS/b" = [ + "created", ]`)
}

func TestResourcesOfOneRunPrepareAndTakeEachOthersObjects(t *testing.T) {
	m := newModule(t)
	configure := func(base, app string) {
		m.Config(m.expand(`resource "ensure_manifest" "base" {
			name      = "NS"
			takeover  = true
			content   = ` + heredoc("{apiVersion: v1, kind: Namespace, metadata: {name: NS-app}}", base) + `}
		resource "ensure_manifest" "app" {
			name       = "app"
			namespace  = "NS-app"
			depends_on = [ensure_manifest.base]
			content    = ` + heredoc(configMap("b", ""), app) + "}"))
	}
	moving := configMap("a, namespace: NS", "")
	configure("", moving)
	m.wantNoWarning(m.Apply())
	uid := m.uidOfA()
	configure(moving, "")
	m.want(m.Apply(), 0, `"ConfigMap/NS/a" = [ + "moved", + "to the set default/NS", ]`)
	if m.uidOfA() != uid {
		t.Error("the object was recreated")
	}
	m.kube.Create(t, m.expand("/api/v1/namespaces/NS-app/secrets"), "metadata: {name: theirs}")
	m.want(m.Plan("-destroy"), 2, "Destroying the set NS deletes more than its members", "Namespace/NS-app takes along 1 Secret it stays if it still holds the record of the set NS-app/app")
}

func TestReadOnlyPlanIgnoresOutsideWrites(t *testing.T) {
	m := newModule(t)
	m.resource("content = " + heredoc(configMap("a", "key: one")))
	m.Apply()
	rbac := m.expand("/apis/rbac.authorization.k8s.io/v1/namespaces/NS/")
	m.kube.Create(t, rbac+"roles", `{metadata: {name: read}, rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list]}]}`)
	m.kube.Create(t, rbac+"rolebindings", `{metadata: {name: read}, subjects: [{kind: User, name: tenant}], roleRef: {kind: Role, name: read}}`)
	m.Write("kubeconfig", testlab.KubeconfigText(m.tap.URL, m.tap.CA, testlab.KubeTenant, ""))
	m.kube.Edit(t, m.expand(configMaps+"a"), `{"metadata": {"annotations": {"seen": "x"}}}`)
	m.want(m.wantNoWarning(m.Plan()), 0)
	m.kube.Edit(t, m.expand(configMaps+"a"), `{"data": {"key": "edited"}}`)
	m.want(m.wantNoWarning(m.Plan()), 2, `"ConfigMap/NS/a" = [ + "updated", + "data.key", ]`)
}

func TestUnreachableClusterIsAnErrorUnlessSkipped(t *testing.T) {
	m := newModule(t)
	m.resource("timeout = \"30s\"\n content = " + heredoc(configMap("a", "")))
	m.Apply()
	m.tap.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(http.StatusBadGateway)
	})
	m.want(m.Plan(), 1, "Cannot refresh the set app", "502", `on_unreachable = "skip"`)
	m.Setenv("ENSURE_ON_UNREACHABLE", "skip")
	m.want(m.Plan(), 0, "is taken to be as it was")
	m.want(m.Destroy(), 0, "is left behind")
	m.want(m.tryApply(), 1, "1 to add", "502")
	m.uidOfA()
}

func TestKustomizeRecreateByNameAndKeepOnDestroy(t *testing.T) {
	m := newModule(t)
	write := func(value string) {
		m.Write("overlay/kustomization.yaml", "generatorOptions: {disableNameSuffixHash: true, immutable: true}\nconfigMapGenerator: [{name: a, literals: [key="+value+"]}]")
	}
	write("one")
	m.resource("kustomize = \"overlay\"\n recreate_only = [\"ConfigMap/a\"]\n on_destroy = \"keep\"")
	m.Apply()
	write("two")
	m.want(m.Apply(), 0, `"ConfigMap/NS/a" = [ + "recreated", + "data", ]`)
	m.wantNoWarning(m.Destroy())
	m.wantGone(configMaps + "ensure-set-app")
	if kept := fmt.Sprint(m.get(configMaps + "a")); !strings.Contains(kept, "key:two") || strings.Contains(kept, " labels:") {
		t.Errorf("the kept object is %s", kept)
	}
}

func TestStateOfTheReleaseWithoutADigestPlansNothing(t *testing.T) {
	m := newModule(t)
	m.Write("app.yaml", configMap("a", ""))
	current := m.Lab
	m.Terraform = m.Release().Terraform("terraform")
	m.resource("paths = [\"app.yaml\"]")
	m.Apply()
	m.Terraform = current.Terraform("terraform")
	m.MustRun("rm", "-r", ".terraform", ".terraform.lock.hcl")
	m.Config(m.Read("main.tf"))
	m.WantNoChanges()
	m.want(m.Plan("-refresh-only"), 0)
}

func TestObjectExampleReadsLiveValues(t *testing.T) {
	t.Parallel()
	m := moduleOf(testlab.New(t).Terraform("terraform"))
	m.Write("provider.tf", "")
	m.Setenv("TF_VAR_kubeconfig", m.Path("kubeconfig"))
	m.Copy("examples/data-sources/ensure_object", ".")
	m.Write("data-source.tf", strings.ReplaceAll(m.Read("data-source.tf"), `"shop"`, `"`+m.name+`"`))
	m.Config("")
	service := m.expand("/api/v1/namespaces/NS/services")
	m.kube.Create(t, service, "{metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}")
	m.kube.Create(t, m.expand("/api/v1/namespaces/NS/secrets"), "{metadata: {name: database}, stringData: {password: hunter2}, data: {binary: /w==}}")
	m.tap.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		server.ServeHTTP(w, r)
		if r.URL.Path == service+"/web" {
			m.kube.Edit(t, service+"/web/status", `{"status": {"loadBalancer": {"ingress": [{"ip": "127.0.0.9"}]}}}`)
		}
	})
	m.Write("more.tf", `output "whole" { value = data.ensure_object.database.object }`)
	if out := m.want(m.Apply(), 0, `url = "http://127.0.0.9:80"`, `"type" = "Opaque"`); strings.Contains(out, "hunter2") || strings.Contains(out, "aHVudGVy") {
		t.Errorf("the Secret is shown: %s", out)
	}
	m.want(m.Run("terraform", "output", "-raw", "password"), 0, "hunter2")
	m.WantNoChanges()
}
