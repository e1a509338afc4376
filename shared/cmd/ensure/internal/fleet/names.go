package fleet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var number = regexp.MustCompile(`\d{1,9}`)

// foldNames writes each run of three or more numbered names as a shell would
// expand it: web{01..20}. Ansible's web[01:20] would mean other hosts to --limit.
func foldNames(names []string) []string {
	left := map[string]bool{}
	for _, name := range names {
		left[name] = true
	}
	// In this order, a run is met at its first name.
	byLength := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	var folded []string
	for _, name := range slices.SortedFunc(slices.Values(names), byLength) {
		if !left[name] {
			continue
		}
		text, members := longestRun(name, left)
		for _, member := range members {
			delete(left, member)
		}
		folded = append(folded, text)
	}
	slices.Sort(folded)
	return folded
}

// longestRun tries each number in the first name as the one that counts up.
func longestRun(first string, names map[string]bool) (text string, members []string) {
	text, members = first, []string{first}
	for _, at := range number.FindAllStringIndex(first, -1) {
		before, digits, after := first[:at[0]], first[at[0]:at[1]], first[at[1]:]
		start, _ := strconv.Atoi(digits)
		nth := func(n int) string { return fmt.Sprintf("%0*d", len(digits), start+n) }
		var run []string
		for names[before+nth(len(run))+after] {
			run = append(run, before+nth(len(run))+after)
		}
		if len(run) >= 3 && len(run) > len(members) {
			text, members = before+"{"+digits+".."+nth(len(run)-1)+"}"+after, run
		}
	}
	return text, members
}
