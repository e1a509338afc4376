package manifesttask

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestMain(m *testing.M) { testlab.RunWithKube(m) }

func newLab(t *testing.T) (*testlab.Lab, *testlab.Kube) {
	t.Parallel()
	lab := testlab.New(t)
	return lab, lab.UseKube()
}

func wantParts(t *testing.T, out testlab.Output, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(out.String(), part) {
			t.Errorf("the output lacks %q:\n%s", part, out)
		}
	}
}

func play(lab *testlab.Lab, args ...string) testlab.Output {
	lab.T.Helper()
	return lab.MustRun("ansible-playbook", append([]string{"-i", "localhost,", "-c", "local"}, args...)...)
}

// runModule runs the binary alone, with arguments that lack only the kind.
func runModule(lab *testlab.Lab, args map[string]any) testlab.Output {
	args = maps.Clone(args)
	args["kind"] = "manifest"
	encoded, _ := json.Marshal(args)
	return lab.Run("ensure-module-full", lab.Write("args", string(encoded)))
}

func TestExampleAppliesAndIsThenUnchanged(t *testing.T) {
	lab, kube := newLab(t)
	lab.UseCollection()
	lab.Copy("examples/ansible/manifest.yml", "site.yml")
	wantParts(t, play(lab, "site.yml", "--check"), "changed=2")
	if kube.Get(t, "/api/v1/namespaces/shop") != nil {
		t.Error("check mode created the namespace")
	}
	wantParts(t, play(lab, "site.yml"), "changed=2")
	if kube.Get(t, "/api/v1/namespaces/shop/serviceaccounts/web") == nil {
		t.Error("the service account does not exist")
	}
	wantParts(t, play(lab, "site.yml"), "changed=0")
	wantParts(t, play(lab, "site.yml", "--check", "--diff", "-e", "shop_currency=USD"),
		"updated   ConfigMap/shop/settings\n    data.currency\n", "changed=1")
}

func TestPlayShowsNoSecret(t *testing.T) {
	lab, kube := newLab(t)
	lab.UseCollection()
	for name, password := range map[string]string{"old": "|\n    hunter1 {{ x }}", "new": "hunter2", "bad": "987654"} {
		lab.Write(name+".yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData:\n  password: "+password+"\n")
	}
	out := play(lab, "--diff", "-v", lab.Write("site.yml", `
- hosts: localhost
  module_defaults: {ensure.core.manifest: {name: login, show_values: true}}
  tasks:
    - ensure.core.manifest: {paths: old.yaml}
    - {ensure.core.manifest: {content: "{{ lookup('file', 'old.yaml', rstrip=false) }}"}, check_mode: true, register: same}
    - {ensure.core.manifest: {paths: [new.yaml]}, register: new}
    - {ensure.core.manifest: {paths: [bad.yaml]}, register: bad, ignore_errors: true}
    - {ensure.core.manifest: {state: absent}, check_mode: true, register: checked}
    - {ensure.core.manifest: {state: absent}, register: deleted}
    - assert:
        that:
          - same is not changed and same.summary.unchanged == 1
          - new.resources[0].action == "updated" and new.resources[0].fields[0].path == "data.password"
          - bad is failed and "bad.yaml:1 (document 1)" in bad.msg
          - checked is changed and deleted is changed
`))
	wantParts(t, out, "data.password: (hidden) -> (hidden)")
	for _, secret := range []string{"hunter", "aHVudGVy", "987654"} {
		if strings.Contains(out.String(), secret) {
			t.Errorf("%s got out:\n%s", secret, out)
		}
	}
	if kube.Get(t, "/api/v1/namespaces/default/secrets/login") != nil {
		t.Error("the Secret still exists")
	}
}

func TestBadArgumentsFailBeforeAnyRequest(t *testing.T) {
	lab, kube := newLab(t)
	tap := kube.Tap(t)
	lab.Setenv("KUBECONFIG", lab.Write("kubeconfig", testlab.KubeconfigText(tap.URL, tap.CA, testlab.KubeAdmin, "")))
	const object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
	for want, args := range map[string]map[string]any{
		"unless state is absent":   {"name": "a"},
		"give only one":            {"name": "a", "content": object, "paths": "a.yaml"},
		"content has no objects":   {"name": "a", "content": ""},
		"kubectl kustomize":        {"name": "a", "kustomize": "overlay"},
		"no file or folder":        {"name": "a", "paths": []any{}},
		"did you mean":             {"name": "a", "content": object, "namespce": "x"},
		"is empty; omit it":        {"name": "a", "content": object, "host": ""},
		"omit it to use":           {"name": "a", "state": "absent", "namespace": ""},
		"expected one of present,": {"name": "a", "state": "gone"},
		"the lock":                 {"name": "a", "content": object, "lock_file": lab.Write("apply.lock", "")},
	} {
		wantParts(t, runModule(lab, args), `"failed":true`, want)
	}
	if requests := tap.Requests(); len(requests) > 0 {
		t.Errorf("the cluster got %q", requests)
	}
}

func TestPartialFailureIsBothChangedAndFailed(t *testing.T) {
	lab, kube := newLab(t)
	wantParts(t, runModule(lab, map[string]any{
		"name": "partial", "host": kube.URL, "token": testlab.KubeAdmin, "cluster_ca_certificate": kube.CA,
		"content": "[{apiVersion: v1, kind: ConfigMap, metadata: {name: partial}}, {apiVersion: v1, kind: Service, metadata: {name: partial}}]",
	}), `"changed":true`, `"failed":true`, "Service/default/partial")
}

func TestObjectInfoReadsWhatAnEarlierTaskMade(t *testing.T) {
	lab, _ := newLab(t)
	lab.UseCollection()
	lab.Write("site.yml", `
- hosts: localhost
  gather_facts: false
  module_defaults: {ensure.core.object_info: {api_version: v1, kind: Service, name: read}}
  tasks:
    - {ensure.core.object_info: {}, register: before}
    - ensure.core.manifest:
        name: read
        recreate_only: [Service/read]
        content: {apiVersion: v1, kind: Service, metadata: {name: read}, spec: {ports: [{port: 80}]}}
    - {ensure.core.object_info: {wait_for: [spec.clusterIP]}, register: after}
    - assert:
        that:
          - not before.exists and after is not changed
          - after.exists != ansible_check_mode
          - ansible_check_mode or after.object.spec.clusterIP is match("127.96.") and after.object.spec.ports[0].port == 80
`)
	play(lab, "site.yml", "--check")
	play(lab, "site.yml")
}

func TestPagesDocumentEveryOption(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.UseCollection()
	var pages map[string]struct {
		Doc struct{ Options map[string]any }
	}
	if err := json.Unmarshal([]byte(lab.MustRun("ansible-doc", "--json", "ensure.core.manifest", "ensure.core.object_info").Stdout), &pages); err != nil {
		t.Fatal(err)
	}
	for module, options := range map[string]option.Set{
		"ensure.core.manifest":    new(task).options(),
		"ensure.core.object_info": append(new(manifest.Query).Options(), new(manifest.Connection).Options()...),
	} {
		var want []string
		for _, o := range options {
			want = append(want, o.Name)
		}
		slices.Sort(want)
		if diff := cmp.Diff(want, slices.Sorted(maps.Keys(pages[module].Doc.Options))); diff != "" {
			t.Errorf("%s (-code +page):\n%s", module, diff)
		}
	}
}
