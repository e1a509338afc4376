package benchmarks

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A kubeSide is one contender's lab, and the namespace that it works in.
type kubeSide struct {
	*testlab.Lab
	kube      *testlab.Kube
	namespace string
}

var kubeNamespaces int

func newKubeSide(b *testing.B, configMaps int) *kubeSide {
	side := &kubeSide{Lab: testlab.New(b)}
	side.kube = side.UseKube()
	var text strings.Builder
	for i := range configMaps {
		fmt.Fprintf(&text, "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c%d\n  labels: {app: bench}\ndata:\n  key: value %d\n", i, i)
	}
	side.Write("manifest.yaml", text.String())
	return side
}

// moveOn gives the side a new, empty namespace.
func (s *kubeSide) moveOn() {
	kubeNamespaces++
	s.namespace = fmt.Sprint("bench", kubeNamespaces)
	s.kube.Create(s.T, "/api/v1/namespaces", "metadata: {name: "+s.namespace+"}")
}

// contents returns the name and data of each ConfigMap that the side has applied.
func (s *kubeSide) contents(string) string {
	items, _ := s.kube.Get(s.T, "/api/v1/namespaces/"+s.namespace+"/configmaps?labelSelector=app")["items"].([]any)
	if len(items) == 0 {
		s.T.Fatal("nothing was applied")
	}
	var text strings.Builder
	for _, item := range items {
		object := item.(map[string]any)
		fmt.Fprintln(&text, object["metadata"].(map[string]any)["name"], object["data"])
	}
	return text.String()
}

func BenchmarkManifestCommand(b *testing.B) {
	ours, peer := newKubeSide(b, 500), newKubeSide(b, 500)
	contenders := []contender{
		{name: "ensure manifest apply", prepare: ours.moveOn, result: ours.contents, command: func() *exec.Cmd {
			return ours.Command("ensure", "manifest", "apply", "--name", "bench", "-n", ours.namespace, "-f", "manifest.yaml")
		}},
		{name: "kubectl apply --server-side", prepare: peer.moveOn, result: peer.contents, command: func() *exec.Cmd {
			return peer.Command("kubectl", "apply", "--server-side", "-n", peer.namespace, "-f", "manifest.yaml")
		}},
	}
	race{workload: "500 ConfigMaps, first apply", contenders: contenders}.run(b)
	contenders[0].prepare, contenders[1].prepare = nil, nil
	race{workload: "500 ConfigMaps, unchanged", contenders: contenders}.run(b)
}

func BenchmarkManifestTerraform(b *testing.B) {
	var applies, plans []contender
	for _, c := range []struct{ name, config string }{
		{"ensure_manifest", `
provider "ensure" {
  kubernetes { kubeconfig = var.kubeconfig }
}
resource "ensure_manifest" "all" {
  name      = "bench"
  namespace = var.namespace
  content   = file("manifest.yaml")
}`},
		{"kubernetes_manifest", `
provider "kubernetes" { config_path = var.kubeconfig }
resource "kubernetes_manifest" "each" {
  count = 100
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "c${count.index}", namespace = var.namespace, labels = { app = "bench" } }
    data       = { key = "value ${count.index}" }
  }
}`},
	} {
		side := newKubeSide(b, 100)
		side.Terraform("terraform").Config("variable \"kubeconfig\" {}\nvariable \"namespace\" {}\n" + c.config)
		side.Setenv("TF_VAR_kubeconfig", side.kube.Kubeconfig)
		terraform := func(args ...string) func() *exec.Cmd {
			return func() *exec.Cmd {
				return side.Command("terraform", append(args, "-var=namespace="+side.namespace, "-state="+side.namespace+".tfstate")...)
			}
		}
		applies = append(applies, contender{name: c.name, prepare: side.moveOn, result: side.contents, command: terraform("apply", "-auto-approve")})
		plans = append(plans, contender{name: c.name, command: terraform("plan", "-detailed-exitcode")})
	}
	race{workload: "100 ConfigMaps, terraform apply", rounds: 3, contenders: applies}.run(b)
	race{workload: "100 ConfigMaps, empty terraform plan", rounds: 3, contenders: plans}.run(b)
}
