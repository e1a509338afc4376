package parity

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var firstSeed = flag.Uint64("seed", 0, "the first seed of the random inventories")

const randomInventories = 300

func TestRandomInventories(t *testing.T) {
	others := []string{"--list --export", "--graph --vars", "--list --export --yaml", "--list --limit h*:leaf:!web", "--list --yaml"}
	// Ansible reads its settings once, so each hash_behaviour needs a batch of its own.
	for behaviour, share := range map[string][2]uint64{"replace": {0, 250}, "merge": {250, randomInventories}} {
		t.Run(behaviour, func(t *testing.T) {
			s := newSuite(t)
			s.Setenv("ANSIBLE_HASH_BEHAVIOUR", behaviour)
			for seed := *firstSeed + share[0]; seed < *firstSeed+share[1]; seed++ {
				content, args := generate(seed)
				inv := s.with(content)
				inv.subject = fmt.Sprint("seed ", seed)
				inv.same(append(args, "--list")...)
				// Under merge, which mappings Ansible shares, and so its anchors, are an accident of its copying.
				if other := others[seed/6%uint64(len(others))]; seed%6 == 0 && (behaviour == "replace" || !strings.Contains(other, "yaml")) {
					inv.same(slices.Concat(args, strings.Fields(other))...)
				}
			}
			s.run()
		})
	}
}
