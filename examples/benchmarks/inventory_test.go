package benchmarks

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// writeFleet writes an inventory in which each host has an address and 60 variables from group_vars: 20 from
// all, 20 from a region, and 10 from each of two groups chosen at random, so that few hosts have the same groups.
func writeFleet(lab *testlab.Lab, hosts, groups int) string {
	const regions = 20
	dir := fmt.Sprintf("fleet-%d-%d", hosts, groups)
	writeVars := func(group, prefix string, count int) {
		var text strings.Builder
		for i := range count {
			values := []string{fmt.Sprint(i), "true", group + "-" + fmt.Sprint(i), `"{{ base }}/` + group + `"`, "/srv/" + group}
			if i == 0 {
				values[0] = "[80, 443]"
			}
			fmt.Fprintf(&text, "%s_%02d: %s\n", prefix, i, values[i%len(values)])
		}
		lab.Write(dir+"/group_vars/"+group+".yml", text.String())
	}
	half := (groups - regions) / 2
	sites, roles := make([][]string, half), make([][]string, half)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range hosts {
		name, site, role := fmt.Sprintf("host%06d.example.com", i), random.IntN(half), random.IntN(half)
		sites[site] = append(sites[site], fmt.Sprintf("%s ansible_host=10.%d.%d.%d", name, i>>16, i>>8&255, i&255))
		roles[role] = append(roles[role], name)
	}
	var ini strings.Builder
	for i := range half {
		fmt.Fprintf(&ini, "[site%d]\n%s\n[role%[1]d]\n%[3]s\n[region%[4]d:children]\nsite%[1]d\n", i, strings.Join(sites[i], "\n"), strings.Join(roles[i], "\n"), i%regions)
		writeVars(fmt.Sprint("site", i), "site", 10)
		writeVars(fmt.Sprint("role", i), "role", 10)
	}
	for i := range regions {
		writeVars(fmt.Sprint("region", i), "region", 20)
	}
	writeVars("all", "common", 20)
	return lab.Write(dir+"/hosts.ini", ini.String())
}

// listing writes to a file, so that the harness holds none of the output, which would count as the child's memory.
func listing(lab *testlab.Lab, name, program, source, output string) contender {
	return contender{
		name:    name,
		command: func() *exec.Cmd { return lab.Command(program, "-i", source, "--list", "--output", output) },
	}
}

func BenchmarkInventoryList(b *testing.B) {
	lab := testlab.New(b)
	raceListings(b, lab, "--list of 20,000 hosts in 400 groups, 60 variables each from group_vars", writeFleet(lab, 20_000, 400))
}

func BenchmarkInventoryBareHosts(b *testing.B) {
	const hosts, groups = 18_000, 108
	var ini strings.Builder
	for i := range groups {
		fmt.Fprintf(&ini, "[group%d]\nhost[%d:%d:%d]\n", i, i, hosts-1, groups)
	}
	lab := testlab.New(b)
	raceListings(b, lab, "--list of 18,000 hosts in 108 groups, with no variables", lab.Write("bare/hosts.ini", ini.String()))
}

func raceListings(b *testing.B, lab *testlab.Lab, workload, source string) {
	r := race{workload: workload, rounds: 3}
	for _, program := range []string{"ensure-inventory", "ansible-inventory"} {
		c := listing(lab, program, program, source, program+".json")
		c.result = func(string) string { return digestOfListing(b, lab.Path(program+".json")) }
		r.contenders = append(r.contenders, c)
	}
	r.run(b)
}

func digestOfListing(b *testing.B, path string) string {
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil {
		b.Fatal(err)
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

func BenchmarkInventoryGrowth(b *testing.B) {
	lab := testlab.New(b)
	r := race{workload: "ensure-inventory --list at ten times the size"}
	for _, size := range [][2]int{{20_000, 400}, {200_000, 400}, {20_000, 4_000}, {200_000, 4_000}} {
		name := fmt.Sprintf("%d hosts in %d groups", size[0], size[1])
		r.contenders = append(r.contenders, listing(lab, name, "ensure-inventory", writeFleet(lab, size[0], size[1]), os.DevNull))
	}
	r.run(b)
}
