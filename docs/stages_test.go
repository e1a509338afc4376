package docs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestMain(m *testing.M) { testlab.RunWithKube(m) }

// stages gives each guide what its sessions need beyond an empty folder.
var stages = map[string][]func(*testlab.Lab){
	"fleets.md":              {withHosts, withDriftedFleet},
	"live-objects.md":        {withCluster, withLoadBalancer},
	"manifests.md":           {withCluster},
	"manifests-deletion.md":  {withCluster},
	"manifests-terraform.md": {withCluster, withTerraform, withManifests},
	"getting-started.md":     {withAnsible, withProvider},
	"migrating-terraform.md": {withLocalFile},
	"plugins.md":             {withPlugin},
	"inventory.md":           {in("examples/inventory")},
	"inventory-checks.md":    {in("examples/inventory")},
	"playbooks.md":           {in("examples/quickstart"), withAnsible, withHosts},
	"playbooks-drift.md":     {in("examples/quickstart"), withAnsible, withHosts},
}

// newStage returns the lab that a guide's sessions run in. Its ssh reaches no
// host but those of withHosts.
func newStage(t *testing.T, guide string) *testlab.Lab {
	t.Helper()
	lab := testlab.New(t)
	ssh := lab.Write(lab.Home+"/bin/ssh", fmt.Sprintf("#!/bin/sh\nexec %s -F %s/ssh_config \"$@\"\n", testlab.Tool(t, "ssh"), lab.Home))
	if err := os.Chmod(ssh, 0o755); err != nil {
		t.Fatal(err)
	}
	lab.Setenv("PATH", strings.Join([]string{
		filepath.Dir(ssh), filepath.Dir(testlab.Built(t, "ensure")), filepath.Dir(testlab.Built(t, "ensure-inventory")),
		strings.TrimSpace(lab.MustRun("printenv", "PATH").Stdout),
	}, ":"))
	for _, prepare := range stages[guide] {
		prepare(lab)
	}
	return lab
}

// in starts the sessions in a copy of a folder of the repository.
func in(folder string) func(*testlab.Lab) {
	return func(lab *testlab.Lab) { lab.Copy(folder, ".") }
}

func withAnsible(lab *testlab.Lab) { lab.UseCollection() }

// withHosts leads every host name to one sshd, except db1, which is down.
func withHosts(lab *testlab.Lab) {
	sshd := lab.SSHD()
	lab.UseSSHD(sshd)
	config := "Host db1\n  ProxyCommand false\n" + lab.Read(sshd.Config)
	lab.Write(sshd.Config, config)
	lab.Write(lab.Home+"/ssh_config", config)
}

// withDriftedFleet gives the web hosts, which share a disk, a record each, and then edits their files.
func withDriftedFleet(lab *testlab.Lab) {
	for _, host := range []string{"web1", "web2", "web3"} {
		lab.Write("host_vars/"+host, "ensure_state_file: "+lab.Path(host+"/state.json"))
		lab.MustRun("ensure", "line", "app.conf", "Port 8080", "--manager=ansible", "--state-file="+host+"/state.json")
	}
	lab.MustRun("ensure", "file", "motd", "Welcome", "--manager=terraform", "--state-file=web2/state.json")
	lab.Write("app.conf", "Port 22\n")
	lab.Write("motd", "Keep out")
}

func withProvider(lab *testlab.Lab) { lab.Terraform("terraform") }

func withPlugin(lab *testlab.Lab) {
	lab.Setenv("ENSURE_PLUGIN_PATH", filepath.Dir(lab.Share(testlab.Built(lab.T, "plugins/ensure-kind-ini"))))
}

// withLocalFile starts the sessions in a module that has applied a local_file.
func withLocalFile(lab *testlab.Lab) {
	tf := lab.Terraform("terraform")
	tf.Config("resource \"local_file\" \"config\" {\n filename = \"app.conf\"\n content = \"listen = 8080\\n\"\n}\n")
	tf.Apply()
}

// withTerraform starts the sessions in a module that requires the provider, and has been initialised.
func withTerraform(lab *testlab.Lab) { lab.Terraform("terraform").Config("") }

func withCluster(lab *testlab.Lab) {
	lab.Write(lab.Home+"/.kube/config", lab.Read(lab.UseKube().Kubeconfig))
}

func withManifests(lab *testlab.Lab) {
	lab.Write("manifests/web.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}")
}

func withLoadBalancer(lab *testlab.Lab) {
	const services = "/api/v1/namespaces/default/services"
	kube := lab.UseKube()
	kube.Create(lab.T, services, "{metadata: {name: gateway}, spec: {type: LoadBalancer, ports: [{port: 80}]}}")
	kube.Edit(lab.T, services+"/gateway/status", `{"status": {"loadBalancer": {"ingress": [{"ip": "203.0.113.7"}]}}}`)
}
