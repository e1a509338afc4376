package hclgen_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const awkwardManifest = `
apiVersion: example.test/v1
kind: AllowList
metadata: {name: a.b}
items: [{for: 5m, labels: {app.kubernetes.io/name: "${A} %{b}", 1a: "yes"}}]
spec: {big: 9007199254740993, half: 0.5, none: null, odd: "\x85\x7f\u2028", args: ["a\n  b\n", "  c\n  d\n"]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a-b}
data: {name: "e\u0301 \U0001F600"}
---
apiVersion: v1
kind: Secret
metadata: {name: a-b, namespace: team}
stringData: {text: "a\n\u0303"}
`

func contents(t *testing.T, objects []manifest.Object, err error) []map[string]any {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	var all []map[string]any
	for _, object := range objects {
		all = append(all, object.Content)
	}
	return all
}

func parseManifest(t *testing.T, text string) []map[string]any {
	t.Helper()
	objects, err := manifest.Parse("manifest", []byte(text))
	return contents(t, objects, err)
}

// wantSameObjects evaluates the resource's content, and reads it as the provider does.
func wantSameObjects(t *testing.T, code string, want []map[string]any) {
	t.Helper()
	file, diags := hclsyntax.ParseConfig([]byte(code), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	content, diags := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["content"].Expr.Value(&hcl.EvalContext{
		Functions: map[string]function.Function{"jsonencode": stdlib.JSONEncodeFunc, "join": stdlib.JoinFunc},
	})
	if diags.HasErrors() || content.Type() != cty.String {
		t.Fatal(diags)
	}
	if diff := cmp.Diff(want, parseManifest(t, content.AsString())); diff != "" {
		t.Error(diff)
	}
}

func TestManifestKeepsEveryValue(t *testing.T) {
	objects := parseManifest(t, awkwardManifest)
	for _, some := range [][]map[string]any{objects[:1], objects[1:], objects} {
		code, warnings, err := hclgen.Manifest(some, hclgen.ManifestOptions{Name: "app"})
		if err != nil {
			t.Fatal(err)
		}
		wantSameObjects(t, code, some)
		if len(some) == 1 && (len(warnings) > 0 || !strings.Contains(code, `kind       = "AllowList"`)) {
			t.Errorf("an unknown kind should be native HCL like any other: %q\n%s", warnings, code)
		}
		if len(some) > 1 {
			wantText(t, strings.Join(warnings, "\n"), "ConfigMap a-b is written as JSON text, because HCL cannot carry it exactly\n"+
				"the code holds the values of Secret a-b, and so will Terraform's state\n"+
				"Secret a-b is written as JSON text, because HCL cannot carry it exactly")
		}
	}
}

func TestManifestKeepsRealProjects(t *testing.T) {
	corpus := testlab.Corpus(t, "kubernetes")
	projects, err := os.ReadDir(corpus)
	if err != nil || len(projects) == 0 {
		t.Fatalf("no projects in %s: %v", corpus, err)
	}
	lab := testlab.New(t)
	for _, project := range projects {
		read, err := manifest.Read(filepath.Join(corpus, project.Name()))
		objects := contents(t, read, err)
		code, _, err := hclgen.Manifest(objects, hclgen.ManifestOptions{Name: project.Name()})
		if err != nil {
			t.Fatal(err)
		}
		wantSameObjects(t, code, objects)
		lab.Write(project.Name()+".tf", code)
	}
	lab.MustRun("terraform", "fmt", "-check", "-diff")
}

func TestKubernetesManifestsPlaceEachObject(t *testing.T) {
	objects := []map[string]any{}
	for _, text := range []string{
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a.b}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a-b, namespace: team}}",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'a=b', namespace: stray}}",
		"{apiVersion: x.test/v1, kind: Zone, metadata: {name: z}}",
		"{apiVersion: x.test/v1, kind: Told, metadata: {name: t}}",
		"{apiVersion: x.test/v1, kind: Unknown, metadata: {name: u}}",
		"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: zones.x.test}," +
			" spec: {group: x.test, scope: Cluster, names: {kind: Zone}, versions: [{subresources: {status: {}}}]}}",
	} {
		objects = append(objects, parseManifest(t, text)...)
	}
	objects[len(objects)-1]["status"] = map[string]any{"storedVersions": []any{}}

	code, warnings, err := hclgen.KubernetesManifests(objects, hclgen.ManifestOptions{Import: true, ClusterScoped: []string{"Told"}})
	if err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{
		`id = "apiVersion=v1,kind=ConfigMap,namespace=default,name=a.b"`: 1,
		`id = "apiVersion=v1,kind=ConfigMap,namespace=team,name=a-b"`:    1,
		`id = "apiVersion=x.test/v1,kind=Zone,name=z"`:                   1,
		`id = "apiVersion=x.test/v1,kind=Told,name=t"`:                   1,
		`namespace = "default"`:                                          2, "status = {}": 1, "storedVersions": 0, "stray": 0, "name=a=b": 0,
	} {
		if got := strings.Count(code, part); got != want {
			t.Errorf("%s occurs %d times, want %d, in:\n%s", part, got, want, code)
		}
	}
	if len(warnings) != 2 || !strings.Contains(warnings[0], "no import block") || !strings.Contains(warnings[1], "Unknown u is of an unknown kind") {
		t.Errorf("warnings: %q", warnings)
	}

	_, _, err = hclgen.KubernetesManifests(parseManifest(t, awkwardManifest), hclgen.ManifestOptions{})
	wantError(t, err, "ConfigMap a-b: manifest: at data.name: HCL cannot carry")
}
