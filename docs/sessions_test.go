package docs

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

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
// The lab's folder stands for /srv.
func replay(lab *testlab.Lab, session string) string {
	var transcript strings.Builder
	code := 0
	for line := range strings.Lines(session) {
		command, isCommand := strings.CutPrefix(line, "$ ")
		if !isCommand {
			continue
		}
		// The subshell gives $? the last command's exit code.
		out := lab.Run("sh", "-c", fmt.Sprintf("exec 2>&1; umask 022; (exit %d); %s", code, inLab(lab, command)))
		code = out.Code
		transcript.WriteString(line + strings.ReplaceAll(out.Stdout, lab.Dir, "/srv"))
	}
	return transcript.String()
}

func inLab(lab *testlab.Lab, text string) string { return strings.ReplaceAll(text, "/srv", lab.Dir) }

// varying matches what differs from one run to the next: times, the IDs of runs,
// the user, and the width of a column of paths.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ|\b[0-9a-f]{8}\b|, by \S+ for|PATH {2,}`)

// shows reports whether a guide's session is the real one. Three dots stand for
// the rest of a line or, on a line of their own, for any number of lines.
func shows(session, transcript string) bool {
	pattern := strings.NewReplacer("\n"+`\.\.\.`+"\n", `\n(?:.*\n)*`, `\.\.\.`+"\n", `.*\n`).
		Replace(regexp.QuoteMeta(varying.ReplaceAllString(session, "…")))
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(varying.ReplaceAllString(transcript, "…"))
}

func TestSessionsShowRealOutput(t *testing.T) {
	for _, guide := range pages("guides") {
		blocks := codeBlocks(t, guide)
		if !slices.ContainsFunc(blocks, func(block codeBlock) bool { return block.language == "console" }) {
			continue
		}
		t.Run(guide, func(t *testing.T) {
			t.Parallel()
			lab := newStage(t, guide)
			for _, block := range blocks {
				if block.file != "" {
					lab.Write(block.file, inLab(lab, block.text))
				}
				if block.language != "console" {
					continue
				}
				if got := replay(lab, block.text); !shows(block.text, got) {
					t.Errorf("a session goes otherwise (-guide +real):\n%s\nIn full:\n%s", cmp.Diff(block.text, got), got)
				}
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

func TestEachTaskGuideOpensWithAnExampleThatIsRun(t *testing.T) {
	references := []string{"architecture.md", "command-line.md", "limits.md", "performance.md", "upgrading.md"}
	isSession := func(block codeBlock) bool { return block.language == "console" }
	for _, guide := range pages("guides") {
		if slices.Contains(references, guide) {
			continue
		}
		blocks := codeBlocks(t, guide)
		first := blocks[0]
		if !isSession(first) && first.from == "" && (first.file == "" || !slices.ContainsFunc(blocks, isSession)) {
			t.Errorf("%s opens with neither a session, a file for one, nor a quote from the examples", guide)
		}
	}
}
