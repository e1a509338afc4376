package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// A place is where the settings put a resource, its claim and its original.
type place struct {
	// Machine is the address, whoever logs in. Empty is this machine.
	Machine string `json:"machine,omitempty"`
	// Instance is the instance_id, if one is set.
	Instance string `json:"instance,omitempty"`
	// Account says who works there, and with which state file.
	Account string `json:"account,omitempty"`
}

func (p place) describe() string { return cmp.Or(p.Machine, "the local machine") }

// rebuiltSince is false when an instance_id was only added or dropped.
func (p place) rebuiltSince(before place) bool {
	return p.Instance != before.Instance && p.Instance != "" && before.Instance != ""
}

func (h *hosts) placeOf(v tfvalue.Object) place {
	settings := h.sshOf(v)
	p := place{Instance: settings.Text(instanceID), Account: cmp.Or(settings.Text("user"), "the default user")}
	if settings != nil {
		var port remote.Port
		_ = port.DecodeOption(settings.Get("port")) // validation reports a bad one
		p.Machine = remote.Target{Host: settings.Text("host"), Port: port}.String()
	}
	if settings.Flag("sudo") {
		p.Account += " with sudo"
	}
	if h.config.StateFile != "" {
		p.Account += ", in " + h.config.StateFile
	}
	return p
}

// placeKnown reports whether all is known that could lead to another machine or account.
func (h *hosts) placeKnown(v tfvalue.Object) bool {
	settings := h.sshOf(v)
	return h.ready && v["ssh"].IsKnown() && !slices.ContainsFunc([]string{"host", "port", "user", "sudo", "config_file", "host_key", instanceID},
		func(name string) bool { return !settings.Known(name) })
}

// A relocation says how a resource's place differs from that of its last apply.
// It is judged by what is found there: a state file that holds the resource's
// claim is the same disk and account, under whatever name.
type relocation int

const (
	samePlace relocation = iota
	otherAccount
	otherPath
	rebuilt
	otherMachine
)

// A destination is where applying a resource would lead.
type destination struct {
	place
	// given is the absolute path, and path has its symlinks resolved.
	given, path string
	relocation
}

// locate asks the host only about what the settings leave open.
func (r *hostResource) locate(ctx context.Context, host engine.Host, v tfvalue.Object, rec record) (to destination, err error) {
	to.place = r.hosts.placeOf(v)
	seen, err := r.resolve(ctx, host, v)
	if err != nil {
		return to, err
	}
	to.given, to.path = seen.Path, seen.RealPath
	if rec.adopted() {
		return to, nil
	}
	claimed := to.place == rec.place || r.recordedReceipt(ctx, host, to.path, rec) != nil
	switch {
	case !claimed && to.Machine != rec.Machine:
		to.relocation = otherMachine
	case !claimed && to.rebuiltSince(rec.place):
		to.relocation = rebuilt
	case to.path != rec.Path:
		to.relocation = otherPath
	case !claimed && to.Account != rec.Account && r.hosts.records():
		to.relocation = otherAccount
	}
	return to, nil
}

// resolve looks at a resource's path alone, and reads no text. For a kind that
// has no path it gives the name.
func (d definition) resolve(ctx context.Context, host engine.Host, v tfvalue.Object) (engine.Observation, error) {
	if !d.hasPath() {
		return engine.Observation{Path: d.label(v), RealPath: d.label(v)}, nil
	}
	if d.Name == "link" || v.Get("follow") == false {
		return host.Observe(ctx, &kind.Link{Common: kind.Common{Path: v.Text("path"), State: kind.Forgotten}})
	}
	return host.Observe(ctx, locatorOf(v.Text("path")))
}

// recordedReceipt returns the resource's claims at a path, as the host's state
// file has them. It is nil if there are none, or if that cannot be read.
func (d definition) recordedReceipt(ctx context.Context, host engine.Host, path string, rec record) engine.Receipt {
	if !d.hasPath() {
		return nil
	}
	entries, _ := host.List(ctx, engine.Selector{Paths: []string{path}})
	return engine.ReceiptOf(entries, rec.Token)
}

// startsAfresh reports that the last apply's receipt says nothing about the
// destination: what was created there may be someone's original here.
func (to destination) startsAfresh() bool { return to.relocation > otherAccount }

// warn says what stays behind. A machine that was rebuilt leaves nothing. What
// befalls all of a host's resources has one summary, so that Terraform shows it once.
func (to destination) warn(diags *diag.Diagnostics, label string, rec record) {
	switch to.relocation {
	case otherMachine:
		diags.AddWarning(fmt.Sprintf("Resources move from %s to %s", rec.describe(), to.describe()), fmt.Sprintf(
			"%s has no record of %s, so it is taken for another machine, and the resource is applied there as if it were new. "+
				"Nothing is removed from %s, where the claim and the original stay.", to.describe(), label, rec.describe()))
	case otherPath:
		diags.AddWarning(label+" leads to another path", fmt.Sprintf(
			"It was applied at %s, and leads to %s. It is applied there as if it were new, and the former is left as it is. "+
				"To undo the former too, use -replace.", rec.Path, to.path))
	case otherAccount:
		diags.AddWarning("Resources on "+to.describe()+" lose their claims and originals", fmt.Sprintf(
			"%s was applied as %s, and is applied as %s, whose state file has no record of it. The former keeps the claim and the saved original, "+
				"so a destroy cannot put that back. To avoid this, destroy the resource under the former settings first.", label, rec.Account, to.Account))
	case samePlace, rebuilt:
	}
}
