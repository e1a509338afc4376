package benchmarks

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A settingsFile spells groups of 20 keys in one format.
type settingsFile struct{ format, open, group, key, endGroup, close string }

var settingsFiles = []settingsFile{
	{"json", "{\n", "  \"group%d\": {\n", "    \"key%d\": \"a value of some length %d\",\n", "    \"last\": 0\n  },\n", "  \"last\": 0\n}\n"},
	{"yaml", "", "group%d:\n", "  key%d: a value of some length %d\n", "", ""},
	{"toml", "", "[group%d]\n", "key%d = \"a value of some length %d\"\n", "\n", ""},
	{"ini", "", "[group%d]\n", "key%d = a value of some length %d\n", "\n", ""},
}

func (f settingsFile) text(size int) string {
	var text strings.Builder
	text.WriteString(f.open)
	for group := 0; text.Len() < size; group++ {
		fmt.Fprintf(&text, f.group, group)
		for key := range 20 {
			fmt.Fprintf(&text, f.key, key, group)
		}
		text.WriteString(f.endGroup)
	}
	return text.String() + f.close
}

// BenchmarkSettings replaces 500 values, adds 400 keys and removes 100.
func BenchmarkSettings(b *testing.B) {
	for _, file := range settingsFiles {
		batch := func(name string, settings, size int) contender {
			lab, path, text := testlab.New(b), "config."+file.format, file.text(size)
			var site strings.Builder
			site.WriteString("resources:\n")
			for i := range settings {
				change := "key7, value: new"
				if i%10 == 9 {
					change = "key7, state: absent"
				} else if i%10 >= 5 {
					change = "added, value: new"
				}
				fmt.Fprintf(&site, "- {kind: setting, path: %s, key: group%d.%s}\n", path, i, change)
			}
			lab.Write("site.yml", site.String())
			return contender{name: name, command: func() *exec.Cmd { return lab.Command("ensure", "apply", "site.yml") },
				prepare: func() {
					_ = os.Remove(lab.State)
					lab.Write(path, text)
				},
				result: func(stdout string) string {
					if !strings.Contains(stdout, fmt.Sprint("unchanged=0 changed=", settings)) {
						b.Fatalf("%s printed %.500s", name, stdout)
					}
					return ""
				}}
		}
		race{workload: "1,000 settings on 1 MB of " + strings.ToUpper(file.format), contenders: []contender{
			batch("ensure apply", 1000, 1<<20),
			batch("ensure apply, one setting", 1, 1<<20),
			batch("ensure apply, ten times the settings and size", 10_000, 10<<20),
		}}.run(b)
	}
}
