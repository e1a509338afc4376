// Package docs keeps the manual in step with the code. `make docs` rewrites
// the generated pages.
package docs

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

var update = flag.Bool("update", false, "rewrite the generated pages")

func wantPage(t *testing.T, name, want string) {
	t.Helper()
	if *update {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(want), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := os.ReadFile(name)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is stale; run `make docs` (-want +got):\n%s", name, diff)
	}
}

func pages(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(name, ".md") {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func TestProviderReferenceIsFresh(t *testing.T) {
	tf := testlab.New(t).Terraform("terraform")
	tf.Config("")
	schema := tf.MustRun("terraform", "providers", "schema", "-json").Stdout
	tf.Write("schema.json", strings.ReplaceAll(schema, "registry.terraform.io/ensure-suite/ensure", "ensure"))
	tf.Copy("examples", "examples")
	tf.Copy("provider/templates", "templates")

	// The generator has a module file of its own, to keep its needs out of ours.
	generate := exec.Command("go", "tool", "-modfile=.ci/docs.mod", "tfplugindocs", "generate",
		"--provider-dir", tf.Dir, "--provider-name", "ensure", "--providers-schema", tf.Path("schema.json"))
	generate.Dir = testlab.Root(t)
	if out := tf.Capture(generate); out.Code != 0 {
		t.Fatal(out)
	}
	for _, name := range pages(tf.Path("docs")) {
		page := tf.Read("docs/" + name)
		wantPage(t, name, page)
		if !strings.Contains(page, "```terraform") {
			t.Errorf("%s has no example", name)
		}
	}
	for _, name := range pages(".") {
		if !strings.HasPrefix(name, "guides/") && !tf.Exists("docs/"+name) {
			t.Errorf("%s describes something that the provider does not have", name)
		}
	}
}

// anchors returns the fragments that lead to a page's headings.
func anchors(page []byte) (fragments []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)`).FindAllStringSubmatch(string(page), -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		fragments = append(fragments, "#"+strings.ReplaceAll(words, " ", "-"))
	}
	return fragments
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`)
	for _, name := range append(pages("."), "../README.md") {
		page, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllStringSubmatch(string(page), -1) {
			file, fragment := filepath.Join(filepath.Dir(name), match[1]), match[2]
			if match[1] == "" {
				file = name
			}
			target, err := os.ReadFile(file)
			isMarked := strings.Contains(string(target), `<a id="`+strings.TrimPrefix(fragment, "#")+`">`)
			if err != nil || fragment != "" && !isMarked && !slices.Contains(anchors(target), fragment) {
				t.Errorf("%s links to %s%s, which does not exist", name, match[1], fragment)
			}
		}
	}
}
