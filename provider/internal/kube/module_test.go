package kube_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestMain(m *testing.M) { testlab.RunWithKube(m) }

// A module is a root module with a namespace of its own, for which NS stands.
type module struct {
	*testlab.Terraform
	kube *testlab.Kube
	tap  *testlab.KubeTap
	name string
}

const configMaps = "/api/v1/namespaces/NS/configmaps/"

var modules atomic.Int32

func moduleOf(tf *testlab.Terraform) *module {
	m := &module{Terraform: tf, kube: testlab.SharedKube(tf.T), name: fmt.Sprint("module", modules.Add(1))}
	m.tap = m.kube.Tap(tf.T)
	m.kube.Create(tf.T, "/api/v1/namespaces", "metadata: {name: "+m.name+"}")
	m.Write("kubeconfig", testlab.KubeconfigText(m.tap.URL, m.tap.CA, testlab.KubeAdmin, ""))
	m.provider(`kubeconfig = "kubeconfig"`)
	return m
}

func newModule(t *testing.T) *module {
	t.Parallel()
	return moduleOf(testlab.New(t).Terraform("terraform"))
}

func (m *module) expand(text string) string { return strings.ReplaceAll(text, "NS", m.name) }

func (m *module) provider(settings string) {
	m.Write("provider.tf", "provider \"ensure\" {\n kubernetes {\n"+settings+"\n}\n}\n")
}

// resource configures the set app, in the module's namespace.
func (m *module) resource(arguments string) {
	m.T.Helper()
	m.Config(m.expand("resource \"ensure_manifest\" \"app\" {\n name = \"app\"\n namespace = \"NS\"\n" + arguments + "\n}\n"))
}

func heredoc(documents ...string) string {
	return "<<EOT\n" + strings.Join(documents, "\n---\n") + "\nEOT\n"
}

func configMap(name, data string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s}}", name, data)
}

func secret(password string) string {
	return "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: " + password + "}}"
}

// want checks an exit code, and parts of the output however they are wrapped.
func (m *module) want(out testlab.Output, code int, parts ...string) string {
	m.T.Helper()
	text := strings.Join(strings.Fields(out.String()), " ")
	for _, part := range parts {
		if !strings.Contains(text, m.expand(part)) {
			m.T.Errorf("the output lacks %q:\n%s", part, out)
		}
	}
	if out.Code != code {
		m.T.Fatalf("exit %d, want %d:\n%s", out.Code, code, out)
	}
	return text
}

func (m *module) tryApply() testlab.Output { return m.Run(m.Program, "apply", "-auto-approve") }

func (m *module) get(path string) map[string]any { return m.kube.Get(m.T, m.expand(path)) }

// uidOfA tells whether the ConfigMap a has been recreated.
func (m *module) uidOfA() any {
	const path = configMaps + "a"
	m.T.Helper()
	metadata, exists := m.get(path)["metadata"].(map[string]any)
	if !exists {
		m.T.Fatalf("%s does not exist", path)
	}
	return metadata["uid"]
}

func (m *module) wantGone(path string) {
	m.T.Helper()
	if m.get(path) != nil {
		m.T.Errorf("%s still exists", path)
	}
}

func (m *module) wantNoWrites() {
	m.T.Helper()
	if writes := m.tap.Writes(); len(writes) > 0 {
		m.T.Errorf("unwanted writes: %q", writes)
	}
}
