package engine_test

import (
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

func TestAPreloadedEngineSeesTheStateFileAsItIsByThen(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*rig)
		want      string
	}{
		"untouched":    {func(*rig) {}, "gone last old"},
		"written":      {func(r *rig) { r.apply(file("new", "x"), of("file", "old", "state", "absent")) }, "gone last new old"},
		"removed":      {func(r *rig) { r.must(os.Remove(r.State)) }, "last"},
		"edited alike": {func(r *rig) { r.Write(r.State, strings.Replace(r.Read(r.State), `/old"`, `/odd"`, 1)) }, "gone last odd"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.apply(file("old", "x"), of("file", "gone", "state", "absent"))
			before := r.everything()
			engine.Preload(engine.Config{StateFile: r.State})
			r.want("what preloading leaves", r.everything(), before)
			c.meanwhile(r)

			r.configure(engine.Config{})
			_, err := r.try(file("last", "x"))
			r.must(err)
			r.configure(engine.Config{})
			entries, err := r.engine.List(t.Context(), engine.Selector{})
			r.must(err)
			var names []string
			for _, entry := range entries {
				names = append(names, strings.TrimPrefix(entry.Path, r.Dir+"/"))
			}
			r.want("the recorded paths", strings.Join(names, " "), c.want)
		})
	}
}
