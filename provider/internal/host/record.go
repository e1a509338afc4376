package host

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

const (
	recordKey     = "instance"
	recordVersion = 1
)

// A record is a resource's private state. Terraform stores it in clear, so it
// holds no content.
type record struct {
	Version int            `json:"version"`
	Token   string         `json:"token,omitempty"`
	Receipt engine.Receipt `json:"receipt,omitempty"`
	// place and Path are where the last apply led. Path is set even if the kind
	// gives no receipt, and is the name of a kind that has no path.
	place
	Path string `json:"path,omitempty"`
	// Key is the engine's name for the part of the file, unless that is secret.
	Key string `json:"key,omitempty"`
	// OwesRevision is set by an apply that wrote though its plan kept the revision.
	OwesRevision bool `json:"owes_revision,omitempty"`
	// GeneratedSource is set once the source has been written during an apply.
	GeneratedSource bool `json:"generated_source,omitempty"`

	// Seen is what the last refresh found that no attribute shows. Terraform
	// plans a resource again just before applying it, and the two plans must
	// agree, so what shapes a plan is taken from here and not from the host.
	Seen struct {
		Unreachable bool `json:"unreachable,omitempty"`
		OtherPath   bool `json:"other_path,omitempty"`
	} `json:"seen,omitzero"`
}

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// adopted reports that the resource was imported or moved here, and has not
// been applied since.
func (r record) adopted() bool { return r.Receipt == nil && r.Path == "" }

func (r record) instance(v tfvalue.Object) engine.Instance {
	write := kind.Write{Validate: v.Text("validate"), Backup: v.Flag("backup"), InPlace: v.Flag("in_place")}
	return engine.Instance{Token: r.Token, Receipt: r.Receipt, OnDestroy: v.Text("on_destroy"), Write: write}
}

// loadRecord takes from the state what the first release did not record.
func (r *hostResource) loadRecord(ctx context.Context, private privateState, state tfvalue.Object, diags *diag.Diagnostics) (rec record) {
	data, faults := private.GetKey(ctx, recordKey)
	diags.Append(faults...)
	if data == nil {
		return rec
	}
	if err := json.Unmarshal(data, &rec); err != nil {
		diags.AddError("Cannot read the resource's private state", err.Error())
	} else if rec.Version > recordVersion {
		diags.AddError("The resource was applied by a newer provider",
			fmt.Sprintf("Its private state has version %d, and this provider reads up to %d. Upgrade the provider.", rec.Version, recordVersion))
	}
	if rec.Receipt != nil && rec.Path == "" {
		rec.Path, rec.Account = state.Text("id"), r.hosts.placeOf(state).Account
	}
	return rec
}

func (r record) save(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	r.Version = recordVersion
	savePrivate(ctx, private, recordKey, r, diags)
}

func savePrivate(ctx context.Context, private privateState, key string, value any, diags *diag.Diagnostics) {
	data, err := json.Marshal(value)
	if err != nil {
		diags.AddError("Cannot write the resource's private state", err.Error())
		return
	}
	diags.Append(private.SetKey(ctx, key, data)...)
}
