// Package plugintest is the conformance test for plugin kinds. It runs an
// editor under the real engine, on files in a temporary folder.
package plugintest

import (
	"fmt"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// A Case is one resource, and a file before and after it is applied.
type Case struct {
	Name string
	// Options are the plugin's own. The editor gets them as it would from a
	// front, with numbers as json.Number.
	Options       map[string]any
	Before, After string
}

// Run checks, in a subtest for each case, that:
//
//   - check mode foretells the change, and writes nothing;
//   - applying gives After, and applying again changes nothing;
//   - drift is reported exactly when applying would change the file, on the
//     files of every case;
//   - applying a case with another key leaves this one holding;
//   - a revert brings back the value that Before had;
//   - `state: absent` removes the setting, once.
func Run(t *testing.T, editor kind.Editor, cases ...Case) {
	t.Helper()
	if len(cases) == 0 {
		t.Fatal("plugintest.Run needs at least one case")
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			if err := conforms(t, editor, c, cases); err != nil {
				t.Error(err)
			}
		})
	}
}

// conforms returns the first rule that c breaks. Later ones would only repeat it.
func conforms(t *testing.T, editor kind.Editor, c Case, all []Case) error {
	for _, rule := range []struct {
		name  string
		check func(*trial) error
	}{
		{"check mode", (*trial).checkMode},
		{"idempotence", (*trial).idempotence},
		{"drift", (*trial).driftAgreesWithApply},
		{"other settings", (*trial).survivesOthers},
		{"revert", (*trial).revert},
		{"absent", (*trial).absent},
	} {
		trial, err := newTrial(t.Context(), t.TempDir(), editor, c, all)
		if err == nil {
			err = rule.check(trial)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", rule.name, err)
		}
	}
	return nil
}
