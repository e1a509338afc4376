package manifest_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// The projects share a control plane, but no object, kind or namespace.
func TestRealProjectsApplyInOnePassWhenShuffled(t *testing.T) {
	for _, project := range []string{"flannel", "ingress-nginx", "longhorn", "metallb/metallb-native.yaml", "online-boutique"} {
		t.Run(project, func(t *testing.T) {
			path := testlab.Corpus(t, "kubernetes/"+project)
			s := newSite(t)
			inOrder := s.options
			var err error
			inOrder.Objects, err = manifest.Read(path)
			s.must(err)
			shuffled := inOrder
			shuffled.Objects = slices.Clone(inOrder.Objects)
			seed := rand.Uint64()
			t.Log("seed", seed)
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(shuffled.Objects), func(i, j int) {
				shuffled.Objects[i], shuffled.Objects[j] = shuffled.Objects[j], shuffled.Objects[i]
			})

			wantChanges := func(want int, report manifest.Report, err error) {
				t.Helper()
				s.must(err)
				if got := report.Summary(); got.Changed != want || len(report.Results) != len(inOrder.Objects) {
					t.Fatalf("got %s of %d objects, want %d changed:\n%s", got, len(inOrder.Objects), want, report.Diff())
				}
			}
			report, err := s.cluster.Plan(t.Context(), shuffled)
			wantChanges(len(inOrder.Objects), report, err)
			s.wantNoWrites()
			report, err = s.cluster.Apply(t.Context(), shuffled)
			wantChanges(len(inOrder.Objects), report, err)
			s.tap.Requests()
			report, err = s.cluster.Apply(t.Context(), inOrder)
			wantChanges(0, report, err)
			s.wantNoWrites()

			s.remove(recordPath) // Now the server has to judge every object.
			report, err = s.cluster.Plan(t.Context(), inOrder)
			wantChanges(0, report, err)

			if filepath.Base(path) == "metallb-native.yaml" {
				inOrder.Objects, err = manifest.Read(filepath.Dir(path))
				s.must(err)
				inOrder.Timeout = 2 * time.Second
				_, err = s.cluster.Apply(t.Context(), inOrder)
				s.wantError(err, "IPAddressPool.metallb.io/metallb-system/example", "timed out", "ipaddresspoolvalidationwebhook.metallb.io")
			}
		})
	}
}
