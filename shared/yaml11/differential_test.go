package yaml11

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sigsyaml "sigs.k8s.io/yaml"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const (
	refused   = "error"
	notFinite = "non-finite"
)

// loadAsJSON returns what the dialect makes of the input, as an oracle puts it.
func loadAsJSON(input string, d Dialect) (*Node, string) {
	document, err := LoadOne("", []byte(input), d)
	if err != nil {
		return nil, refused
	}
	text, err := document.Root.JSON(d)
	if err != nil {
		return document.Root, notFinite
	}
	return document.Root, string(text)
}

// sameJSON ignores key order and how numbers are spelled.
func sameJSON(a, b string) bool {
	if a == b {
		return true
	}
	var values [2]any
	for i, text := range []string{a, b} {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&values[i]) != nil {
			return false
		}
	}
	return cmp.Equal(values[0], values[1], cmp.Comparer(func(x, y json.Number) bool { return sameNumber(string(x), string(y)) }))
}

func compareWithOracle(t *testing.T, inputs, answers []string, agrees func(input, answer string) (string, bool)) {
	t.Helper()
	if len(answers) != len(inputs) {
		t.Fatalf("the oracle gave %d answers for %d inputs", len(answers), len(inputs))
	}
	disagreements := 0
	for i, input := range inputs {
		if got, ok := agrees(input, answers[i]); !ok {
			disagreements++
			if disagreements <= 30 {
				t.Errorf("%q: got %s, the real tool gives %s", abbreviate(input), abbreviate(got), abbreviate(answers[i]))
			}
		}
	}
	t.Logf("%d disagreements on %d inputs", disagreements, len(inputs))
}

func compareWithAnsible(t *testing.T, inputs []string) {
	t.Helper()
	request, err := json.Marshal(inputs)
	if err != nil {
		t.Fatal(err)
	}
	lab := testlab.New(t)
	lab.Copy("shared/yaml11/testdata/ansible_oracle.py", "oracle.py")
	command := lab.Command("python3", "oracle.py")
	command.Stdin = bytes.NewReader(request)
	output := lab.Capture(command)
	var answers []string
	if err := json.Unmarshal([]byte(output.Stdout), &answers); err != nil {
		t.Fatalf("%v\n%s", err, output.Stderr)
	}
	compareWithOracle(t, inputs, answers, func(input, answer string) (string, bool) {
		root, got := loadAsJSON(input, Ansible)
		if entry := root.Get("k"); entry != nil {
			got = entry.Kind.String() + " " + got
		} else if root != nil {
			got = "null " + got
		}
		return got, got == answer
	})
}

func compareWithKubernetes(t *testing.T, inputs []string) {
	t.Helper()
	answers := make([]string, len(inputs))
	for i, input := range inputs {
		answers[i] = refused
		if text, err := sigsyaml.YAMLToJSON([]byte(input)); err == nil {
			answers[i] = string(text)
		}
	}
	compareWithOracle(t, inputs, answers, func(input, answer string) (string, bool) {
		_, got := loadAsJSON(input, Kubernetes)
		return got, sameJSON(got, answer)
	})
}

func TestAgreesWithAnsible(t *testing.T) {
	compareWithAnsible(t, append(differentialInputs(),
		"k: [http://x/a?b=c, a ? b]", `k: "a\/b"`, "%YAML 1.2\n---\nk: 1", "k: 1\n---\n", "\uFEFF{\"k\": 1e3}", `{"k": "\ud83d\ude00"}`))
}

func TestAgreesWithKubernetes(t *testing.T) { compareWithKubernetes(t, differentialInputs()) }

func TestAgreesWithTerraform(t *testing.T) {
	inputs := differentialInputs()
	request, err := json.Marshal(inputs)
	if err != nil {
		t.Fatal(err)
	}
	lab := testlab.New(t)
	lab.Write("inputs.json", string(request))
	command := lab.Command("terraform", "console")
	command.Stdin = strings.NewReader(`base64encode(join("\n", [for s in jsondecode(file("inputs.json")) : ` +
		`try(jsonencode(yamldecode(s)), can(yamldecode(s)) ? "` + notFinite + `" : "` + refused + `")]))`)
	output := lab.Capture(command)
	lines, err := base64.StdEncoding.DecodeString(strings.Trim(output.Stdout, "\"\n"))
	if err != nil || output.Code != 0 {
		t.Fatalf("terraform console: %v\n%.2000s", err, output)
	}
	compareWithOracle(t, inputs, strings.Split(string(lines), "\n"), func(input, answer string) (string, bool) {
		_, got := loadAsJSON(input, Terraform)
		return got, sameJSON(got, answer)
	})
}

// corpusFiles returns the text of each YAML file below a folder.
func corpusFiles(t *testing.T, dir string) []string {
	t.Helper()
	var texts []string
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err != nil || ext != ".yml" && ext != ".yaml" {
			return err
		}
		data, err := os.ReadFile(path)
		texts = append(texts, string(data))
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("found %d YAML files in %s: %v", len(texts), dir, err)
	}
	return texts
}

func TestAgreesWithAnsibleOnRealFiles(t *testing.T) {
	compareWithAnsible(t, corpusFiles(t, testlab.Corpus(t, "inventory")))
}

func TestAgreesWithKubernetesOnRealFiles(t *testing.T) {
	var documents []string
	for _, stream := range corpusFiles(t, testlab.Corpus(t, "kubernetes")) {
		documents = append(documents, strings.Split(stream, "\n---\n")...)
	}
	compareWithKubernetes(t, documents)
}
