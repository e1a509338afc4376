package benchmarks

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// yamlDeployment has one fault that both linters find: the octal 0300.
const yamlDeployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: service-%[1]d
  labels:
    app: service-%[1]d
    cost-centre: 0300
spec:
  replicas: 3
  selector:
    matchLabels:
      app: service-%[1]d
  template:
    metadata:
      labels:
        app: service-%[1]d
    spec:
      # The image has no root user.
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
      containers:
        - name: server
          image: example.com/service:v1.4.%[1]d
          args: ["--listen", ":8080"]
          env:
            - name: DATABASE_HOST
              value: 10.0.0.12
          ports:
            - containerPort: 8080
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
`

// writeYAMLManifests fills a file to that size, and returns how many objects
// it holds.
func writeYAMLManifests(b *testing.B, path string, size int) (count int) {
	b.Helper()
	file, err := os.Create(path)
	for written := 0; written < size && err == nil; count++ {
		var n int
		n, err = fmt.Fprintf(file, yamlDeployment, count)
		written += n
	}
	if err := errors.Join(err, file.Close()); err != nil {
		b.Fatal(err)
	}
	return count
}

func BenchmarkYAMLLint(b *testing.B) {
	lab := testlab.New(b)
	writeYAMLManifests(b, lab.Path("small.yaml"), 2<<20)
	inLarge := writeYAMLManifests(b, lab.Path("large.yaml"), 20<<20)

	// yamllint points at the end of a scalar and we at its start, so only
	// lines are compared.
	findingLine := regexp.MustCompile(`(?m)^\w+\.yaml:\d+`)
	lines := func(stdout string) string { return strings.Join(findingLine.FindAllString(stdout, -1), "\n") }
	ours := contender{
		name: "ensure yaml lint", exit: 3, result: lines,
		command: func() *exec.Cmd { return lab.Command("ensure", "yaml", "lint", "small.yaml") },
	}
	yamllint := func(name, config string) contender {
		return contender{name: name, exit: 1, result: lines, command: func() *exec.Cmd {
			return lab.Command("yamllint", "--format", "parsable", "--config-data", config, "small.yaml")
		}}
	}
	race{workload: "Lint 2 MB of manifests", rounds: 3, contenders: []contender{
		ours,
		yamllint("yamllint, default rules and octal-values", "{extends: default, rules: {octal-values: enable}}"),
		yamllint("yamllint, only truthy and octal-values", "rules: {truthy: enable, octal-values: enable}"),
	}}.run(b)

	ours.result = nil
	race{workload: "Lint ten times as much", contenders: []contender{ours, {
		name: "ensure yaml lint, 20 MB", exit: 3,
		command: func() *exec.Cmd { return lab.Command("ensure", "yaml", "lint", "large.yaml") },
		result: func(stdout string) string {
			if got := strings.Count(stdout, "\n"); got != inLarge {
				b.Fatalf("got %d findings, want %d", got, inLarge)
			}
			return ""
		},
	}}}.run(b)
}
