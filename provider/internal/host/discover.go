package host

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

// discover completes an import's state from the host, and returns the engine's
// key for the part of the file.
func (r *hostResource) discover(ctx context.Context, state tfvalue.Object, diags *diag.Diagnostics) (key string, err error) {
	host, err := r.hosts.of(state)
	if err != nil {
		return "", err
	}
	spec := locatorOf(state.Text("path"))
	if r.Name != "tree" && (r.Name != customKind || state.Has("options")) {
		spec, err = r.locator(state)
		if err != nil {
			return "", err
		}
	}
	seen, err := host.Observe(ctx, spec)
	switch {
	case err != nil:
		return "", err
	case seen.Type == "":
		return "", errors.New("nothing is at this path")
	case !seen.Found && len(r.part()) > 0 && seen.Type == "file":
		return "", fmt.Errorf("the file has no such %s", r.Name)
	case !seen.Found || r.Name == "tree" && seen.Type != "dir":
		return "", fmt.Errorf("a %s is at this path, which ensure_%s cannot manage", seen.Type, r.Name)
	}
	state.Set("id", seen.RealPath)
	lacksText := r.Text != "" && !state.Has("source") && !slices.ContainsFunc(r.textAttributes(), state.Has)
	if state.Flag("sensitive") {
		if lacksText && tfrun.Current().Has("generate-config-out") { // a configuration without it is invalid
			state[r.Text] = tftypes.NewValue(tftypes.String, notImported)
		}
		return "", nil
	}
	if lacksText {
		_, secret := r.claimsAt(ctx, host, location{r.hosts.placeOf(state).Machine, seen.RealPath})
		r.discoverText(state, seen, !r.Secret || seen.Mode&0o004 != 0 && !secret, diags)
	}
	state.Set("sensitive", nil)
	if !state.Has("key") {
		return "", nil // a key that the user did not give may be made of secret text
	}
	return seen.Key, nil
}

// discoverText copies text that anyone on the host can read. Other text may be
// meant for a write-only attribute, so it is copied only on request.
//
// It sets every attribute that the configuration might use. A configuration that
// is generated from the state would have them all, so that gets the first alone.
func (d definition) discoverText(state tfvalue.Object, seen engine.Observation, public bool, diags *diag.Diagnostics) {
	small := len(seen.Value) <= maxCopied && (d.Name != "file" || seen.Size <= maxCopied)
	copies := small && (public || state.Has("sensitive"))
	for _, name := range d.textAttributes() {
		value, ok := tftypes.NewValue(tftypes.String, notImported), true
		if copies {
			value, ok = d.textAs(name, seen.Value)
		}
		if !ok {
			continue
		}
		state[name] = value
		if tfrun.Current().Has("generate-config-out") {
			break
		}
	}
	if !copies {
		diags.AddWarning("The text of "+seen.Path+" was not imported", fmt.Sprintf(
			"The file is private or over 1 MB, so its text stays out of Terraform's state. Plans compare the configuration with the disk as usual, "+
				"but a reference to %s gives %q until the resource is next updated.\n\n"+
				"To copy the text of a private file, give the import a JSON ID that has sensitive = false.", d.Text, notImported))
	}
}
