package model_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

func FuzzExpandRanges(f *testing.F) {
	for _, seed := range []string{"w[01:10:3].[a:c]:22", "[2001:db8::1]:22", "h[:2]", "h[3:1]", "]["} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		names, _, _ := model.ExpandRanges(text)
		if len(names) > 100_000 || slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "[") }) {
			t.Errorf("%q gives %d names, such as %q", text, len(names), names[0])
		}
	})
}

func TestARangeCountsAndAGlobSelectsAsTheirDefinitionsSay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		from, to, step := random.IntN(30), random.IntN(30), 1+random.IntN(4)
		var names []string
		for i := from; i <= to; i += step {
			names = append(names, fmt.Sprintf("h%02d", i))
		}
		inv := inventory(t, fmt.Sprintf("h[%02d:%02d:%d]:22", from, to, step))
		if got := model.HostNames(inv.Hosts); !slices.Equal(got, names) {
			t.Fatalf("[%02d:%02d:%d] gives %v", from, to, step, got)
		}

		// The glob starts with h, so that it matches no group.
		glob := "h"
		for range 1 + random.IntN(3) {
			glob += []string{"*", "?", "1", "2", "[0-1]?", "[!2]*"}[random.IntN(6)]
		}
		want := slices.DeleteFunc(names, func(name string) bool {
			matched, _ := path.Match(strings.ReplaceAll(glob, "!", "^"), name)
			return !matched
		})
		if s, err := model.Select(inv, []string{glob}); err != nil || !slices.Equal(model.HostNames(s.Hosts), want) {
			t.Fatalf("%s selects %v, %v; want %v", glob, model.HostNames(s.Hosts), err, want)
		}
	}
}
