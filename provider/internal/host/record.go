package host

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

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
	// Machine is where the receipt was given. Empty is this machine.
	Machine string `json:"machine,omitempty"`
	// Key is the engine's name for the part of the file, unless that is secret.
	Key string `json:"key,omitempty"`
}

func describeMachine(machine string) string { return cmp.Or(machine, "the local machine") }

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// adopted reports that the resource was imported or moved here, and has not
// been applied since.
func (r record) adopted() bool { return r.Receipt == nil }

func (r record) instance(v values) engine.Instance {
	write := kind.Write{Validate: v.text("validate"), Backup: v.flag("backup"), InPlace: v.flag("in_place")}
	return engine.Instance{Token: r.Token, Receipt: r.Receipt, OnDestroy: v.text("on_destroy"), Write: write}
}

func loadRecord(ctx context.Context, private privateState, diags *diag.Diagnostics) (r record) {
	data, faults := private.GetKey(ctx, recordKey)
	diags.Append(faults...)
	if data == nil {
		return r
	}
	if err := json.Unmarshal(data, &r); err != nil {
		diags.AddError("Cannot read the resource's private state", err.Error())
	} else if r.Version > recordVersion {
		diags.AddError("The resource was applied by a newer provider",
			fmt.Sprintf("Its private state has version %d, and this provider reads up to %d. Upgrade the provider.", r.Version, recordVersion))
	}
	return r
}

func (r record) save(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	r.Version = recordVersion
	data, err := json.Marshal(r)
	if err != nil {
		diags.AddError("Cannot write the resource's private state", err.Error())
		return
	}
	diags.Append(private.SetKey(ctx, recordKey, data)...)
}
