package docs

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// sessionGuides maps each guide whose sessions need no other machine to the
// folder of the repository that they start in, if any. The commands really
// run, so these sessions name relative paths only.
var sessionGuides = map[string]string{
	"getting-started.md":  "",
	"hcl.md":              "",
	"inventory.md":        "examples/inventory",
	"inventory-checks.md": "examples/inventory",
	"kinds.md":            "",
	"lines.md":            "",
	"repair.md":           "",
	"settings.md":         "",
	"state.md":            "",
	"together.md":         "",
	"yaml11.md":           "",
}

// A codeBlock is a fenced block of a guide. A comment on the line above it can
// say more: <!-- file: NAME --> saves it for the sessions that follow, and
// <!-- from: PATH --> says that it quotes that file of the repository.
type codeBlock struct{ file, from, language, text string }

var fence = regexp.MustCompile("(?ms)^(?:<!-- (?:file: (\\S+)|from: (\\S+)) -->\n)?```(\\w*)\n(.*?)^```$")

func readGuide(t *testing.T, guide string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join("guides", guide))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func codeBlocks(t *testing.T, guide string) (blocks []codeBlock) {
	t.Helper()
	for _, match := range fence.FindAllStringSubmatch(readGuide(t, guide), -1) {
		blocks = append(blocks, codeBlock{file: match[1], from: match[2], language: match[3], text: match[4]})
	}
	return blocks
}

// replay runs a session's commands, and returns the session as it really went.
func replay(lab *testlab.Lab, session string) string {
	var transcript strings.Builder
	code := 0
	for line := range strings.Lines(session) {
		command, isCommand := strings.CutPrefix(line, "$ ")
		if !isCommand {
			continue
		}
		// The subshell gives $? the last command's exit code.
		out := lab.Run("sh", "-c", fmt.Sprintf("exec 2>&1; umask 022; (exit %d); %s", code, command))
		code = out.Code
		transcript.WriteString(line + out.Stdout)
	}
	return transcript.String()
}

// varying matches what differs from one run to the next: times, the IDs of runs,
// and the width of a column of paths.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ|\b[0-9a-f]{8}\b|PATH {2,}`)

func TestSessionsShowRealOutput(t *testing.T) {
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	for guide, folder := range sessionGuides {
		t.Run(guide, func(t *testing.T) {
			t.Parallel()
			lab := testlab.New(t)
			lab.Setenv("PATH", strings.Join([]string{
				filepath.Dir(testlab.Built(t, "ensure")), filepath.Dir(testlab.Built(t, "ensure-inventory")), os.Getenv("PATH"),
			}, ":"))
			if folder != "" {
				lab.Copy(folder, ".")
			}
			asShown := strings.NewReplacer(lab.Dir, "/srv", "by "+me.Username, "by root")
			sessions := 0
			for _, block := range codeBlocks(t, guide) {
				if block.file != "" {
					lab.Write(block.file, block.text)
				}
				if block.language != "console" {
					continue
				}
				sessions++
				got := asShown.Replace(replay(lab, block.text))
				if diff := cmp.Diff(varying.ReplaceAllString(block.text, "…"), varying.ReplaceAllString(got, "…")); diff != "" {
					t.Errorf("a session goes otherwise (-guide +real):\n%s\nIn full:\n%s", diff, got)
				}
			}
			if sessions == 0 {
				t.Error("the guide has no session")
			}
		})
	}
}

func TestQuotedExamplesAreInTheirFiles(t *testing.T) {
	quotes := 0
	for _, guide := range pages("guides") {
		for _, block := range codeBlocks(t, guide) {
			if block.from == "" {
				continue
			}
			quotes++
			example, err := os.ReadFile(filepath.Join("..", block.from))
			if err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(string(example), block.text) {
				t.Errorf("%s quotes what %s does not hold:\n%s", guide, block.from, block.text)
			}
		}
	}
	if quotes == 0 {
		t.Error("no guide quotes an example")
	}
}

func TestEveryGuideHasASubcategory(t *testing.T) {
	subcategory := regexp.MustCompile(`\A---\npage_title: .+\nsubcategory: ".+"\n`)
	for _, guide := range pages("guides") {
		if !subcategory.MatchString(readGuide(t, guide)) {
			t.Errorf("%s does not begin with a page_title and a subcategory", guide)
		}
	}
}
