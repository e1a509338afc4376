package host

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"golang.org/x/text/unicode/norm"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const (
	// maxCopied bounds the text that goes from the disk into Terraform's state.
	maxCopied = 1 << 20
	// maxFindings bounds the drift attribute, which a tree could fill.
	maxFindings = 50
)

// Read never removes the resource: what is gone from the host is drift, and
// plans as an update.
func (r *hostResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, rec := valuesOf(req.State.Raw), loadRecord(ctx, req.Private, &resp.Diagnostics)
	identify(ctx, resp.Identity, state, rec)
	if resp.Diagnostics.HasError() {
		return
	}
	switch err := r.refresh(ctx, state, rec); {
	case errors.Is(err, errUnknownHost):
	case err != nil:
		resp.Diagnostics.AddError("Cannot refresh "+state.text("path"), explain(err))
	default:
		resp.State.Raw = state.object(req.State.Raw.Type())
	}
}

func (r *hostResource) refresh(ctx context.Context, state values, rec record) error {
	host, err := r.hosts.of(state)
	if err != nil {
		return err
	}
	var findings []drift.Entry
	if !rec.adopted() {
		if findings, err = host.Verify(ctx, rec.Receipt); err != nil {
			return err
		}
		findings = slices.DeleteFunc(findings, func(e drift.Entry) bool { return e.Status == drift.Noted })
		if len(findings) == 0 && !state.has("drift") {
			return nil
		}
	}
	state.setTexts("drift", describeFindings(findings, state.text("id")))

	// Drift can be such that the part cannot be found, as when a marker is
	// lost. The findings say so, and the plan's own check has the last word.
	seen, err := r.observe(ctx, host, state)
	if err != nil && len(findings) == 0 {
		return err
	}
	if rec.adopted() && !seen.Found {
		state.setTexts("drift", []string{"missing"})
	}
	if seen.Found {
		r.copyAttrs(state, seen, rec.adopted())
		if r.inClear(state) && !holdsSecret(ctx, host, seen) {
			r.copyText(state, seen.Value)
		}
	}
	return nil
}

// observe asks for the text only where the state may hold it.
func (d definition) observe(ctx context.Context, host engine.Host, state values) (engine.Observation, error) {
	if !d.inClear(state) {
		return host.Observe(ctx, d.pathLocator(state.text("path")))
	}
	spec, err := d.locator(state)
	if err != nil {
		return engine.Observation{}, err
	}
	return host.Observe(ctx, spec)
}

// inClear reports whether the state holds the very text that is on the disk.
func (d definition) inClear(state values) bool {
	return slices.ContainsFunc(d.textAttributes(), state.has) &&
		!d.holdsWithheld(state) && !state.flag("sensitive") && !state.flag("backrefs")
}

// holdsSecret reports that a sensitive claim covers some of the text that was
// seen, as when a write-only line stands in a file whose content is in clear.
// A state file that cannot be read must not fail a refresh.
func holdsSecret(ctx context.Context, host engine.Host, seen engine.Observation) bool {
	entries, _ := host.List(ctx, engine.Selector{Paths: []string{seen.RealPath}, Key: seen.Key})
	return slices.ContainsFunc(entries, func(entry state.Entry) bool {
		return slices.ContainsFunc(entry.Claims, func(c state.Claim) bool { return c.Sensitive })
	})
}

func describeFindings(findings []drift.Entry, ownPath string) (texts []string) {
	for _, finding := range findings[:min(len(findings), maxFindings)] {
		if finding.Path == ownPath {
			texts = append(texts, finding.Reason)
		} else {
			texts = append(texts, finding.Path+": "+finding.Reason)
		}
	}
	if more := len(findings) - maxFindings; more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return texts
}

// copyAttrs replaces the managed attributes that no longer hold, so that the
// others keep their spelling. With all set, it fills in unmanaged ones too.
func (d definition) copyAttrs(state values, seen engine.Observation, all bool) {
	update := func(name, actual string, holds bool) {
		if d.discovered(name) && (state.has(name) && !holds || !state.has(name) && all) {
			state.set(name, actual)
		}
	}
	mode, owner, group := state.text("mode"), state.text("owner"), state.text("group")
	update("mode", fmt.Sprintf("%04o", seen.Mode), kind.Perm(mode).Holds(seen.Mode, seen.Type == "dir"))
	update("owner", seen.Owner, owner == seen.Owner || owner == strconv.Itoa(seen.UID))
	update("group", seen.Group, group == seen.Group || group == strconv.Itoa(seen.GID))
}

// copyText puts the disk's text where the state has text in clear, which gives
// the plan its diff. Under ignore_changes that text may be written back, so
// what Terraform would alter is not copied.
func (d definition) copyText(state values, text []byte) {
	if text == nil || len(text) > maxCopied {
		return
	}
	if state.has("content_base64") {
		if old, _ := base64.StdEncoding.DecodeString(state.text("content_base64")); string(old) != string(text) {
			state.set("content_base64", base64.StdEncoding.EncodeToString(text))
		}
	}
	sameBlock := d.name == "block" && blockLines(state.text(d.text)) == blockLines(string(text))
	if state.has(d.text) && survivesTerraform(text) && !sameBlock {
		state.set(d.text, string(text))
	}
}

// survivesTerraform reports whether Terraform keeps these bytes as a string.
func survivesTerraform(text []byte) bool { return utf8.Valid(text) && norm.NFC.IsNormal(text) }

// blockLines drops the line ends that a block takes from its file.
func blockLines(text string) string {
	return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
}
