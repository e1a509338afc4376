package parity

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// Ansible must make of the converted file what we make of the sources, which other tests tie to Ansible.
func TestAnsibleAgreesWithConvert(t *testing.T) {
	s := newSuite(t)
	for seed := range uint64(12) {
		g := newGenerator(seed)
		inv := s.with(files{"hosts": g.ini(), "group_vars/leaf.yml": "a: leaf"})
		inv.subject = fmt.Sprint("seed ", seed)
		path := func(name string) string { return filepath.Join(inv.dir, name) }
		want := s.MustRun("ensure-inventory", "-i", path("hosts"), "--list").Stdout
		if strings.Contains(s.Read(path("hosts")), "12e03456") || strings.Contains(want, "__ansible_unsafe") {
			continue // neither infinity nor bytes comes back
		}
		s.MustRun("ensure-inventory", "convert", path("hosts"), "--output", path("there.yml"))
		s.MustRun("ensure-inventory", "convert", path("there.yml"), "--output", path("back.ini"))
		for _, name := range []string{"there.yml", "back.ini"} {
			inv.judge([]string{"-i", path(name), "--list"}, func(_, theirs testlab.Output) string {
				return udiff.Unified("source", "converted", want, theirs.Stdout)
			})
		}
	}
	if len(s.questions) < 8 {
		t.Fatalf("only %d conversions were tried", len(s.questions))
	}
	s.run()
}
