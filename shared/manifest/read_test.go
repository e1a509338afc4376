package manifest_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func blockConfigMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func jsonConfigMap(name string) string {
	return `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "` + name + `"}}`
}

// positions gives "ID document:line" for each object.
func positions(objects []manifest.Object) string {
	var found []string
	for _, o := range objects {
		found = append(found, fmt.Sprintf("%s %d:%d", o.ID(), o.Source.Document, o.Source.Line))
	}
	return strings.Join(found, ", ")
}

func TestParseFindsEveryObject(t *testing.T) {
	a, b := blockConfigMap("a"), blockConfigMap("b")
	for name, c := range map[string]struct{ text, want string }{
		"two documents":        {a + "---\n" + b, "ConfigMap/a 1:1, ConfigMap/b 2:6"},
		"commented separator":  {a + "--- # next\n" + b, "ConfigMap/a 1:1, ConfigMap/b 2:6"},
		"empty documents":      {"---\n# none\n---\n" + a + "---\n", "ConfigMap/a 2:4"},
		"end marker":           {a + "...\n---\n" + b, "ConfigMap/a 1:1, ConfigMap/b 2:7"},
		"content on the ---":   {"--- " + jsonConfigMap("a") + "\n", "ConfigMap/a 1:1"},
		"directive":            {"%YAML 1.1\n---\n" + a, "ConfigMap/a 1:3"},
		"as Windows saves it":  {"\ufeff" + strings.TrimSpace(strings.ReplaceAll(a+"---\n"+b, "\n", "\r\n")), "ConfigMap/a 1:1, ConfigMap/b 2:6"},
		"JSON values in a row": {jsonConfigMap("a") + "\n\n" + jsonConfigMap("b") + "\n" + jsonConfigMap("c"), "ConfigMap/a 1:1, ConfigMap/b 2:3, ConfigMap/c 3:4"},
		"JSON array":           {"[" + jsonConfigMap("a") + ",\n" + jsonConfigMap("b") + "]", "ConfigMap/a 1:1, ConfigMap/b 1:2"},
		"nested List":          {"kind: List\nitems:\n- kind: List\n  items: [" + jsonConfigMap("a") + "]\n", "ConfigMap/a 1:4"},
		"typed list": {"apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: a}\n- " + jsonConfigMap("b"),
			"ConfigMap/a 1:4, ConfigMap/b 1:5"},
		"custom resource with items": {"{apiVersion: x.io/v1, kind: AllowList, metadata: {name: a}, items: []}", "AllowList.x.io/a 1:1"},
		"one name in two namespaces": {a + "  namespace: x\n---\n" + a, "ConfigMap/x/a 1:1, ConfigMap/a 2:7"},
	} {
		t.Run(name, func(t *testing.T) {
			objects, err := manifest.Parse("app.yaml", []byte(c.text))
			if got := positions(objects); err != nil || got != c.want {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
		})
	}
}

func TestParseKeepsValuesAsKubectlReadsThem(t *testing.T) {
	objects, err := manifest.Parse("app.yaml", []byte(`apiVersion: x.io/v1
kind: Thing
metadata: {name: a, uid: "1", creationTimestamp: null}
status: {}
spec:
  mode: 0644
  flag: on
  date: 2001-12-14
  port: 22:22
  template: "{{ x }} ${y}"
  pem: |
    ---
    -----BEGIN CERTIFICATE-----
`))
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]any{"apiVersion": "x.io/v1", "kind": "Thing", "metadata": map[string]any{"name": "a"}, "spec": map[string]any{
		"mode": int64(420), "flag": true, "date": "2001-12-14", "port": "22:22", "template": "{{ x }} ${y}",
		"pem": "---\n-----BEGIN CERTIFICATE-----\n",
	}}
	if diff := cmp.Diff(want, objects[0].Content); diff != "" || len(objects) != 1 {
		t.Errorf("%d objects:\n%s", len(objects), diff)
	}
}

func TestParseNamesFileDocumentAndLineButNoValue(t *testing.T) {
	second := blockConfigMap("a") + "---\n"
	b := blockConfigMap("b")
	login := second + "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n"
	for text, want := range map[string][]string{
		"":                                {"app.yaml has no objects"},
		"# nothing\n---\n":                {"app.yaml has no objects"},
		"{kind: List, items: []}":         {"app.yaml has no objects"},
		"kind: List\nitems: none":         {"app.yaml:2 (document 1)", "expected a list"},
		second + "hunter2":                {"app.yaml:6 (document 2)", "expected a Kubernetes object"},
		second + b + "data: a: b":         {"app.yaml:10 (document 2)"},
		"---\n" + b + "\tdata: {}":        {"(document 1)"},
		blockConfigMap("a") + b:           {"app.yaml:5 (document 1)", "is a --- missing"},
		blockConfigMap("a") + "...\n" + b: {"app.yaml:6"},
		b + "data:\n  on: a\n  y: b":      {"app.yaml:7 (document 1)"},
		b + "data: {debug: on}":           {"data.debug is a boolean", "quotes"},
		b + "  labels: {v: 1.0}":          {"metadata.labels.v is a number"},
		second + blockConfigMap("a"):      {"app.yaml:6 (document 2): ConfigMap/a is declared twice; the first is at app.yaml:1 (document 1)"},
		second + "kind: Job":              {"app.yaml:6 (document 2)", "apiVersion is missing"},
		second + "apiVersion: v1":         {"kind is missing"},
		"{apiVersion: a/b/c, kind: X}":    {`apiVersion is "a/b/c"`},
		blockConfigMap("12"):              {"metadata.name is a number"},
		blockConfigMap("a/b"):             {`metadata.name is "a/b"`},
		"{apiVersion: v1, kind: Pod}":     {"metadata.name is missing"},
		second + "{apiVersion: batch/v1, kind: Job, metadata: {generateName: x-}}": {"app.yaml:6 (document 2)", "generateName"},
		"{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}":       {"kubectl kustomize"},
		login + "stringData: {pin: 987654}":                                        {"Secret/login: stringData.pin is a number"},
		login + "data: {password: hunter2}":                                        {"data.password is not base64"},
		login + "stringData: hunter2":                                              {"stringData is a string; expected a mapping"},
		login + "stringData:\n  password: !hunter2":                                {"app.yaml:10 (document 2)", "YAML tag"},
		login + "stringData:\n  password: !!hunter2":                               {"app.yaml:10 (document 2)", "YAML tag"},
		login + "stringData: {password:hunter2}":                                   {"Secret/login: stringData has an invalid key"},
		login + "data: {password=hunter2: 1}":                                      {"Secret/login: data has an invalid key"},
		login + "stringData:\n  password: *hunter2":                                {"app.yaml:10 (document 2)"},
		login + "stringData:\n  pin: !!int hunter2 hunter2":                        {"app.yaml:10 (document 2)"},
	} {
		objects, err := manifest.Parse("app.yaml", []byte(text))
		message := wantError(t, err, want...)
		if objects != nil || strings.Contains(message, "hunter2") || strings.Contains(message, "987654") {
			t.Errorf("%q gave objects, or a value: %s", text, message)
		}
	}
}

func TestReadWalksFoldersInOrderOfName(t *testing.T) {
	lab := testlab.New(t)
	lab.Write("app/b.YML", blockConfigMap("b"))
	lab.Write("app/a/deep/a.json", jsonConfigMap("a"))
	lab.Write("app/disabled.yaml", "# "+jsonConfigMap("off"))
	lab.Write("app/README.md", "no: [manifest")
	lab.Write("app/.git/config.yaml", "no: [manifest")
	lab.Write("elsewhere/c.yaml", blockConfigMap("c"))
	if err := os.Symlink("../elsewhere", lab.Path("app/linked")); err != nil {
		t.Fatal(err)
	}
	objects, err := manifest.Read(lab.Path("app"), lab.Write("any.name", blockConfigMap("d")))
	if got := positions(objects); err != nil || got != "ConfigMap/a 1:1, ConfigMap/b 1:1, ConfigMap/c 1:1, ConfigMap/d 1:1" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestReadDropsNothingSilently(t *testing.T) {
	lab := testlab.New(t)
	good := lab.Write("good.yaml", blockConfigMap("a"))
	lab.Write("docs/README.md", "")
	lab.Write("cut/whole.yaml", blockConfigMap("b"))
	lab.Write("cut/empty.yaml", "\n")
	lab.Write("twice/a.yaml", blockConfigMap("a"))
	lab.Write("loop/b.yaml", blockConfigMap("b"))
	lab.Write("dangling/b.yaml", blockConfigMap("b"))
	lab.Write("unmounted/b.yaml", blockConfigMap("b"))
	for link, target := range map[string]string{"loop/again": ".", "dangling/c.yaml": "absent", "unmounted/base": "absent"} {
		if err := os.Symlink(target, lab.Path(link)); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"absent.yaml": "absent.yaml: no such file",
		"docs":        "docs has no objects",
		"cut":         "empty.yaml has no objects",
		"twice":       "the first is at " + good,
		"loop":        "links to a folder that it is in",
		"dangling":    "c.yaml: no such file",
		"unmounted":   "base: no such file",
	} {
		_, err := manifest.Read(good, lab.Path(path))
		wantError(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(blockConfigMap("a") + "---\nkind: List\nitems: [" + jsonConfigMap("b") + "]")
	f.Add(jsonConfigMap("a") + jsonConfigMap("b"))
	f.Fuzz(func(t *testing.T, text string) {
		objects, err := manifest.Parse("app.yaml", []byte(text))
		if (err == nil) == (len(objects) == 0) {
			t.Errorf("%d objects and the error %v", len(objects), err)
		}
		for _, o := range objects {
			if id := o.ID(); id.Kind == "" || id.Name == "" {
				t.Errorf("an object without identity: %v", o)
			}
		}
	})
}

func TestLastBlockEndsAsWithKubectl(t *testing.T) {
	lab := testlab.New(t)
	lab.UseKube()
	for _, block := range []string{"|\n    x", "|-\n    x", "|+\n    x", ">\n    x\n    y", "|\r\n    x", "|+\n    x\n    ", "x"} {
		file := lab.Write("a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  key: "+block)
		objects, err := manifest.Read(file)
		if err != nil {
			t.Fatal(err)
		}
		want := lab.MustRun("kubectl", "create", "--dry-run=client", "--validate=false", "-f", file, "-o", "go-template={{.data.key}}").Stdout
		if got := objects[0].Content["data"].(map[string]any)["key"]; got != want {
			t.Errorf("%q gives %q, and with kubectl %q", block, got, want)
		}
	}
}
