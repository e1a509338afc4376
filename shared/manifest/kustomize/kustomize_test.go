package kustomize_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/kustomize"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func contents(t *testing.T, objects []manifest.Object, err error) (all []map[string]any) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for _, object := range objects {
		all = append(all, object.Content)
	}
	return all
}

func TestBuildEqualsKubectls(t *testing.T) {
	lab := testlab.New(t)
	lab.Write("base/kustomization.yaml", "resources: [web.yaml]\nconfigMapGenerator: [{name: settings, literals: [url=https://example.com], files: [app.conf]}]\n")
	lab.Write("base/app.conf", "builtin = {{ on\n")
	lab.Write("base/web.yaml", `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers: [{name: web, image: web, envFrom: [{configMapRef: {name: settings}}]}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
`)
	lab.Write("secured/kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nsecretGenerator: [{name: login, literals: [pin=0123]}]\n")
	lab.Write("production/kustomization.yaml", `resources: [../base]
components: [../secured]
namespace: production
namePrefix: shop-
labels: [{pairs: {tier: front}, includeSelectors: true}]
images: [{name: web, newTag: "2"}]
replicas: [{name: web, count: 5}]
patches:
  - target: {kind: Service}
    patch: '[{"op": "add", "path": "/spec", "value": {"ports": [{"port": 80}]}}]'
`)
	objects, err := kustomize.Source{Dir: lab.Path("production")}.Read()
	got := contents(t, objects, err)
	objects, err = manifest.Parse("kubectl", []byte(lab.MustRun("kubectl", "kustomize", "production").Stdout))
	if diff := cmp.Diff(contents(t, objects, err), got); diff != "" || len(got) != 4 {
		t.Errorf("%d objects (-kubectl +ours):\n%s", len(got), diff)
	}
}

func TestNothingIsFetchedOrRunUnlessAllowed(t *testing.T) {
	const object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n"
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, object)
	}))
	defer server.Close()
	lab := testlab.New(t)
	read := func(kustomization string, allow ...string) error {
		lab.Write("base/kustomization.yaml", strings.ReplaceAll(kustomization, "URL", server.URL))
		_, err := kustomize.Source{Dir: lab.Dir, Allow: allow}.Read()
		return err
	}
	lab.Write("kustomization.yaml", "resources: [base]\n")
	lab.Write("base/patcher.yaml", "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: '"+server.URL+"/p'}\n")
	for _, kustomization := range []string{
		"resources: ['URL/a.yaml?token=hunter2']", "Resources: ['URL/a.yaml']", "components: ['git::URL/repo']", "patches: [{path: 'URL/p'}]",
		"configMapGenerator: [{name: a, files: ['key=URL/f']}]", "transformers: [patcher.yaml]",
		"transformers:\n- |\n  apiVersion: builtin\n  kind: PatchTransformer\n  metadata: {name: p}\n  path: URL/p\n",
	} {
		if message := fmt.Sprint(read(kustomization)); !strings.Contains(message, `kustomize_allow = "remote"`) || strings.Contains(message, "hunter2") {
			t.Errorf("%s: got %s", kustomization, message)
		}
	}
	if requests.Load() > 0 {
		t.Error("something was fetched")
	}
	if err := read("resources: ['URL/a.yaml']", "remote"); err != nil {
		t.Error(err)
	}

	if err := os.Chmod(lab.Write("base/generate", "#!/bin/sh\ncat >/dev/null; touch '"+lab.Path("ran")+"'; echo '"+object+"'"), 0o700); err != nil {
		t.Fatal(err)
	}
	lab.Write("base/function.yaml", "apiVersion: example.com/v1\nkind: Generate\nmetadata:\n  name: g\n  annotations: {config.kubernetes.io/function: 'exec: {path: ./generate}'}\n")
	if err := read("generators: [function.yaml]"); !strings.Contains(fmt.Sprint(err), "plugins") || lab.Exists("ran") {
		t.Errorf("got %v; the plugin ran: %t", err, lab.Exists("ran"))
	}
	if err := read("generators: [function.yaml]", "plugins"); err != nil {
		t.Error(err)
	}
	if err := read("helmCharts: [{name: local}]"); !strings.Contains(fmt.Sprint(err), `kustomize_allow = "helm"`) {
		t.Errorf("got %v", err)
	}
}
