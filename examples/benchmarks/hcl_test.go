package benchmarks

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// BenchmarkHCL writes the call of a large module. `terraform fmt -check` does
// another job, but is the least that Terraform does with the same files.
func BenchmarkHCL(b *testing.B) {
	lab := testlab.New(b)
	call := func(name string, variables, longEvery int) (contender, string) {
		dir := fmt.Sprintf("./m%d_%d", variables, longEvery)
		lab.WriteLargeModule(dir, variables, longEvery)
		return contender{
			name:    name,
			command: func() *exec.Cmd { return lab.Command("ensure", "hcl", "module", dir) },
			result: func(stdout string) string {
				inputs, outputs := strings.Count(stdout, "\n  input_"), strings.Count(stdout, "\noutput ")
				if inputs != variables || outputs != variables/2 {
					b.Fatalf("%s: wrote %d inputs and %d outputs for %d variables", name, inputs, outputs, variables)
				}
				return "complete"
			},
		}, dir
	}
	format := func(dir string) contender {
		return contender{name: "terraform fmt -check", command: func() *exec.Cmd { return lab.Command("terraform", "fmt", "-check", dir) }}
	}

	ours, dir := call("ensure hcl module", 250, 25)
	tenfold, _ := call("ensure hcl module, 2,500 variables", 2500, 25)
	race{workload: "A call for 250 variables, 10 with 400-line types", rounds: 15, contenders: []contender{ours, format(dir), tenfold}}.run(b)

	ours, dir = call("ensure hcl module", 250, 1)
	race{workload: "A call for 250 variables, all with 400-line types", rounds: 3, contenders: []contender{ours, format(dir)}}.run(b)
}
