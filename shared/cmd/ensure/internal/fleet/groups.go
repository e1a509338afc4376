package fleet

import (
	"fmt"
	"strings"
)

// Groups holds what is said of each host, and says each thing once. Its zero value is empty.
type Groups struct {
	texts []string
	hosts map[string][]string // by text
}

// Add notes that each text, of one line or several, is said of a host. All that
// is said of one host must be added before the next host's.
func (g *Groups) Add(host string, texts ...string) {
	if g.hosts == nil {
		g.hosts = map[string][]string{}
	}
	for _, text := range texts {
		switch hosts := g.hosts[text]; {
		case text == "":
		case hosts == nil:
			g.texts, g.hosts[text] = append(g.texts, text), []string{host}
		case hosts[len(hosts)-1] != host:
			g.hosts[text] = append(hosts, host)
		}
	}
}

// String returns an entry for each set of hosts: their names, and below them the texts that exactly they share.
func (g *Groups) String() string {
	var headings []string
	bodies := map[string][]string{}
	for _, text := range g.texts {
		heading := heading(g.hosts[text])
		if bodies[heading] == nil {
			headings = append(headings, heading)
		}
		bodies[heading] = append(bodies[heading], text)
	}
	var out strings.Builder
	for _, heading := range headings {
		out.WriteString(heading + "\n")
		for _, text := range bodies[heading] {
			for line := range strings.Lines(text) {
				out.WriteString("    " + strings.TrimSuffix(line, "\n") + "\n")
			}
		}
		out.WriteString("\n")
	}
	return out.String()
}

func heading(hosts []string) string {
	const width = 100
	words := foldNames(hosts)
	if len(hosts) > 1 {
		words = append(words, fmt.Sprintf("(%d hosts)", len(hosts)))
	}
	lines := []string{words[0]}
	for _, word := range words[1:] {
		if last := &lines[len(lines)-1]; len(*last)+len(word) < width {
			*last += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n") + ":"
}
