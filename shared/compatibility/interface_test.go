package compatibility

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestNoExportedAPIBroke(t *testing.T) {
	t.Parallel()
	const module = "github.com/ensure-suite/terraform-provider-ensure"
	lab, release := testlab.New(t), testlab.ReleaseRoot(t)
	run := func(dir, program string, args ...string) string {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = dir, append(cmd.Environ(), "GOFLAGS=-trimpath")
		out := lab.Capture(cmd)
		if out.Code != 0 {
			t.Fatalf("%s: %s", cmd, out)
		}
		return strings.TrimSpace(out.Stdout)
	}
	apidiff := run(testlab.Root(t), "go", "tool", "-modfile=.ci/test.mod", "-n", "apidiff")
	run(release, apidiff, "-m", "-w", lab.Path("release"), module)
	for line := range strings.Lines(run(testlab.Root(t), apidiff, "-m", "-incompatible", lab.Path("release"), module)) {
		if strings.HasPrefix(line, "- ") && !strings.Contains(line, "/shared/testlab") {
			t.Error(line)
		}
	}
}

// wantNothingGone fails for each thing that the release offers and today's
// build does not. The sample shows that describe sees anything at all.
func wantNothingGone(t *testing.T, sample string, describe func(*testlab.Lab) []string) {
	t.Parallel()
	released, today := describe(testlab.New(t).Release()), describe(testlab.New(t))
	if !slices.Contains(released, sample) {
		t.Fatalf("the release lacks %q among:\n%s", sample, strings.Join(released, "\n"))
	}
	for _, fact := range released {
		if !slices.Contains(today, fact) {
			t.Errorf("gone: %s", fact)
		}
	}
}

func decode(lab *testlab.Lab, out testlab.Output, into any) {
	lab.T.Helper()
	if err := json.Unmarshal([]byte(out.Stdout), into); err != nil {
		lab.T.Fatalf("%v:\n%s", err, out)
	}
}

// facts flattens JSON into "path = value" lines, less the keys that are prose.
// Each member of a list is a fact of its own, unless its place matters.
func facts(path string, value any) (all []string) {
	switch value := value.(type) {
	case map[string]any:
		all = []string{path}
		for key, member := range value {
			switch key {
			case "description", "description_kind", "summary", "returned", "sample", "version":
				if _, isName := member.(map[string]any); !isName {
					continue
				}
			}
			all = append(all, facts(path+"."+key, member)...)
		}
	case []any:
		for i, member := range value {
			if strings.HasSuffix(path, ".choices") || strings.HasSuffix(path, ".aliases") {
				all = append(all, facts(path, member)...)
			} else {
				all = append(all, facts(fmt.Sprintf("%s[%d]", path, i), member)...)
			}
		}
	default:
		if strings.HasSuffix(path, ".required") { // to stop requiring an option breaks nothing
			return nil
		}
		all = []string{fmt.Sprint(path, " = ", value)}
	}
	return all
}

func TestNoProviderAttributeIsGone(t *testing.T) {
	wantNothingGone(t, "ensure.resource_schemas.ensure_line.block.attributes.regexp.optional = true", func(lab *testlab.Lab) []string {
		tf := lab.Terraform("terraform")
		tf.Config("")
		var schema struct {
			Providers map[string]any `json:"provider_schemas"`
		}
		decode(lab, tf.MustRun("terraform", "providers", "schema", "-json"), &schema)
		return facts("ensure", schema.Providers["registry.terraform.io/ensure-suite/ensure"])
	})
}

func TestNoModuleOptionOrResultIsGone(t *testing.T) {
	wantNothingGone(t, "ensure.core.file.options.path.aliases = dest", func(lab *testlab.Lab) (all []string) {
		lab.UseCollection()
		args := []string{"--json"}
		for _, name := range strings.Fields("batch block custom dir drift file hcl line link manifest mode tree") {
			args = append(args, "ensure.core."+name)
		}
		var modules map[string]struct {
			Doc    struct{ Options map[string]any }
			Return map[string]any
		}
		decode(lab, lab.MustRun("ansible-doc", args...), &modules)
		for name, module := range modules {
			all = slices.Concat(all, facts(name+".options", module.Doc.Options), facts(name+".results", module.Return))
			for option, fields := range module.Doc.Options {
				if fields.(map[string]any)["required"] != true {
					all = append(all, name+" works without "+option)
				}
			}
		}
		return all
	})
}

func TestNoCommandOrFlagIsGone(t *testing.T) {
	subcommand := regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) +[A-Z]`)
	flag := regexp.MustCompile(`(?m)^ {2,6}(?:(-\w), )?(--[\w-]+)( \S)?`)
	wantNothingGone(t, "ensure manifest apply -f is --filename", func(lab *testlab.Lab) (all []string) {
		var describe func(words ...string)
		describe = func(words ...string) {
			command := strings.Join(words, " ")
			all = append(all, command)
			_, usage, _ := strings.Cut(lab.MustRun(words[0], slices.Concat(words[1:], []string{"--help"})...).Stdout, "Usage:")
			for _, match := range flag.FindAllStringSubmatch(usage, -1) {
				all = append(all, fmt.Sprintf("%s %s (takes a value: %t)", command, match[2], match[3] != ""))
				if match[1] != "" {
					all = append(all, fmt.Sprintf("%s %s is %s", command, match[1], match[2]))
				}
			}
			for _, match := range subcommand.FindAllStringSubmatch(usage, -1) {
				if name := match[1]; strings.Contains(usage, "[command]") && name != "help" && name != words[0] {
					describe(slices.Concat(words, []string{name})...)
				}
			}
		}
		describe("ensure")
		describe("ensure-inventory")
		return all
	})
}
