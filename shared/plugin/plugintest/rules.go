package plugintest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

func (t *trial) present() kind.Spec { return t.spec(t.Options, kind.Present) }

func (t *trial) checkMode() error {
	result, err := t.apply(t.present(), true)
	switch want := t.Before != t.After; {
	case err != nil:
		return err
	case result.Key == "":
		return errors.New("the setting has no key")
	case result.Changed != want:
		return fmt.Errorf("changed is %t, expected %t", result.Changed, want)
	}
	if files, err := os.ReadDir(filepath.Dir(t.path)); err != nil || len(files) != 1 {
		return errors.Join(fmt.Errorf("the folder now holds %v", files), err)
	}
	return t.wantContent(t.Before)
}

func (t *trial) idempotence() error {
	for _, run := range []string{"first", "second"} {
		_, err := t.apply(t.present(), false)
		if err == nil {
			err = t.wantContent(t.After)
		}
		if err != nil {
			return fmt.Errorf("after the %s apply, %w", run, err)
		}
	}
	return nil
}

func (t *trial) driftAgreesWithApply() error {
	if _, err := t.apply(t.present(), false); err != nil {
		return err
	}
	contents := []string{t.After, ""}
	for _, c := range t.all {
		contents = append(contents, c.Before, c.After)
	}
	for _, content := range contents {
		if err := t.write(content); err != nil {
			return err
		}
		report, err := t.host.Drift(t.ctx, drift.Query{})
		if err != nil {
			return err
		}
		fine := len(report.Paths(drift.Drifted))+len(report.Paths(drift.Unchecked)) == 0
		result, err := t.apply(t.present(), true)
		switch holds := err == nil && !result.Changed; {
		case holds && !fine:
			return fmt.Errorf("applying changes nothing in %q, but drift says: %s; Get must return the value that Set wrote", content, report.Entries[0].Reason)
		case fine && !holds:
			return fmt.Errorf("drift finds nothing in %q, but applying would change it or fail", content)
		}
	}
	return nil
}

func (t *trial) survivesOthers() error {
	own, err := t.apply(t.present(), true)
	if err != nil {
		return err
	}
	for _, other := range t.all {
		if err := t.write(t.After); err != nil {
			return err
		}
		// Another case's options need not suit this file.
		if result, err := t.apply(t.spec(other.Options, kind.Present), false); err != nil || result.Key == own.Key {
			continue
		}
		if result, err := t.apply(t.present(), true); err != nil || result.Changed {
			return errors.Join(fmt.Errorf("%s no longer holds after the case %q, which has another key", own.Key, other.Name), err)
		}
	}
	return nil
}

func (t *trial) revert() error {
	before, err := t.host.Observe(t.ctx, t.present())
	if err != nil {
		return err
	}
	instance := engine.Instance{Token: "plugintest"}
	report, err := t.host.Apply(t.ctx, engine.Request{Specs: kind.List{t.present()}, Instance: &instance})
	if err != nil {
		return err
	}
	instance.Receipt = report.Receipt
	if _, err := t.host.Destroy(t.ctx, instance, false); err != nil {
		return err
	}
	after, err := t.host.Observe(t.ctx, t.present())
	if err == nil && (after.Found != before.Found || !bytes.Equal(after.Value, before.Value)) {
		return fmt.Errorf("the value is %q (found: %t), and was %q (found: %t)", after.Value, after.Found, before.Value, before.Found)
	}
	return err
}

func (t *trial) absent() error {
	if err := t.write(t.After); err != nil {
		return err
	}
	for run, want := range []bool{true, false} {
		result, err := t.apply(t.spec(t.Options, kind.Absent), false)
		if err != nil {
			return err
		}
		if result.Changed != want {
			return fmt.Errorf("changed is %t on run %d, expected %t", result.Changed, run+1, want)
		}
	}
	seen, err := t.host.Observe(t.ctx, t.present())
	if err == nil && seen.Found {
		return errors.New("the setting is still found")
	}
	return err
}
