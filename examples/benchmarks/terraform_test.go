package benchmarks

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// Each configuration leaves %d files in out/, but for the floor, which leaves none.
const (
	ensureFiles = `resource "ensure_file" "f" {
  count   = %d
  path    = "${abspath(path.root)}/out/${count.index}.conf"
  content = "value = ${count.index}\n"
  mode    = "0644"
}`
	localFiles = `resource "local_file" "f" {
  count           = %d
  filename        = "${abspath(path.root)}/out/${count.index}.conf"
  content         = "value = ${count.index}\n"
  file_permission = "0644"
}`
	terraformFloor = `resource "terraform_data" "f" {
  count = %d
  input = "value = ${count.index}\n"
}`
	ensureTree = `# %d files
resource "ensure_tree" "f" {
  path   = "${abspath(path.root)}/out"
  source = "src"
  mode   = "0644"
}`
)

// terraformSize divides a workload by ENSURE_BENCH_SHRINK, for a quick trial.
func terraformSize(full int) int {
	divisor, _ := strconv.Atoi(os.Getenv("ENSURE_BENCH_SHRINK"))
	return full / max(divisor, 1)
}

// A rootModule is one initialised configuration.
type rootModule struct {
	*testlab.Terraform
	name string
}

func newRootModule(b *testing.B, name, config string, files int) rootModule {
	m := rootModule{testlab.New(b).Terraform("terraform"), name}
	if config == ensureTree {
		for i := range files {
			m.Write(fmt.Sprintf("src/%d.conf", i), fmt.Sprintf("value = %d\n", i))
		}
	}
	m.Config(fmt.Sprintf(config, files))
	return m
}

func (m rootModule) reset() {
	for _, name := range []string{"out", "terraform.tfstate", "terraform.tfstate.backup", filepath.Dir(m.State)} {
		if err := os.RemoveAll(m.Path(name)); err != nil {
			m.T.Fatal(err)
		}
	}
}

// written sums up the names and bytes in out/.
func (m rootModule) written(string) string {
	names, _ := fs.Glob(os.DirFS(m.Path("out")), "*")
	sum := sha256.New()
	for _, name := range names {
		fmt.Fprintf(sum, "%q %q\n", name, m.Read("out/"+name))
	}
	return fmt.Sprintf("%d files, %x", len(names), sum.Sum(nil))
}

func (m rootModule) firstApply() contender {
	return contender{name: m.name, prepare: m.reset, result: m.written,
		command: func() *exec.Cmd { return m.Command(m.Program, "apply", "-auto-approve") }}
}

// emptyPlan fails unless the plan is empty.
func (m rootModule) emptyPlan() contender {
	return contender{name: m.name, command: func() *exec.Cmd { return m.Command(m.Program, "plan", "-detailed-exitcode") }}
}

func BenchmarkTerraformFiles(b *testing.B) {
	files := terraformSize(1000)
	ours := newRootModule(b, "ensure_file", ensureFiles, files)
	peer := newRootModule(b, "local_file", localFiles, files)
	floor := newRootModule(b, "terraform_data (the floor)", terraformFloor, files)
	floorApply := floor.firstApply()
	floorApply.result = nil

	race{workload: fmt.Sprintf("Terraform: apply %d files", files), rounds: 3,
		contenders: []contender{ours.firstApply(), peer.firstApply(), floorApply}}.run(b)
	race{workload: fmt.Sprintf("Terraform: plan %d files, no changes", files),
		contenders: []contender{ours.emptyPlan(), peer.emptyPlan(), floor.emptyPlan()}}.run(b)
}

func BenchmarkTerraformTree(b *testing.B) {
	files := terraformSize(1000)
	ours := newRootModule(b, "ensure_tree", ensureTree, files)
	peer := newRootModule(b, "local_file", localFiles, files)
	larger := newRootModule(b, "ensure_tree, ten times the files", ensureTree, 10*files).firstApply()
	larger.result = nil

	race{workload: fmt.Sprintf("Terraform: apply %d files as one tree", files), rounds: 3,
		contenders: []contender{ours.firstApply(), peer.firstApply(), larger}}.run(b)
}

func BenchmarkTerraformOverSSH(b *testing.B) {
	files := terraformSize(100)
	local := newRootModule(b, "on this machine", ensureFiles, files)
	remote := newRootModule(b, "over loopback SSH", ensureFiles, files)
	remote.Write("provider.tf", fmt.Sprintf("provider \"ensure\" {\n  ssh = { host = \"target\", config_file = %q }\n}\n", remote.SSHD().Config))

	race{workload: fmt.Sprintf("Terraform: apply %d files, locally and over SSH", files),
		contenders: []contender{local.firstApply(), remote.firstApply()}}.run(b)
}

// BenchmarkTerraformStateWrites shows our state file's share of a large apply,
// most of which is Terraform's own time.
func BenchmarkTerraformStateWrites(b *testing.B) {
	files := terraformSize(3000)
	m := newRootModule(b, "ensure_file", ensureFiles, files)
	m.Setenv("TF_LOG_PROVIDER", "INFO")
	m.Setenv("TF_LOG_PATH", m.Path("log"))
	start := time.Now()
	m.Apply()
	elapsed := time.Since(start)

	// The provider logs running totals, not always in order.
	log := m.Read("log")
	total := func(name string) (largest int) {
		for _, match := range regexp.MustCompile(`engine totals.* `+name+`=(\d+)`).FindAllStringSubmatch(log, -1) {
			n, _ := strconv.Atoi(match[1])
			largest = max(largest, n)
		}
		return largest
	}
	writes, spent := total("state_writes"), time.Duration(total("state_ms"))*time.Millisecond
	if entries, _ := os.ReadDir(m.Path("out")); len(entries) != files || writes == 0 {
		b.Fatalf("%d files of %d, and %d writes of the state file in the log", len(entries), files, writes)
	}
	fmt.Printf("\nTerraform: our state file in an apply of %d files\n  %d writes, %.1f resources a write; %.2f s of %.2f s, or %.1f%%\n",
		files, writes, float64(files)/float64(writes), spent.Seconds(), elapsed.Seconds(), 100*spent.Seconds()/elapsed.Seconds())
	b.ReportMetric(0, "ns/op")
}
