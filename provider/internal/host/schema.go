package host

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

func (r *hostResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + r.name
	// A line's key and a block's name change in place.
	resp.ResourceBehavior.MutableIdentity = true
}

func (r *hostResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := lifecycleAttributes()
	for _, o := range offered(kind.New(r.name)) {
		attributes[o.Name] = r.attribute(o)
	}
	if r.secret {
		// Terraform never has the value to show, and Sensitive would have it mark and store a path for every instance.
		attributes[r.writeOnly()] = schema.StringAttribute{Optional: true, WriteOnly: true,
			MarkdownDescription: fmt.Sprintf("Like %#q, for a secret: it reaches no plan or state, and implies %#q. Needs Terraform or OpenTofu 1.11.", r.text, "sensitive")}
		attributes[r.version()] = schema.Int64Attribute{Optional: true,
			MarkdownDescription: fmt.Sprintf("When set, a new value of %#q plans no change until this number changes too. "+
				"Use it with a value that differs on every run. Drift is still repaired.", r.writeOnly())}
	}
	if r.name == "custom" {
		attributes["kind"] = schema.StringAttribute{Required: true, MarkdownDescription: "The plugin's name. A change replaces the resource."}
	}
	resp.Schema = schema.Schema{MarkdownDescription: r.doc, Attributes: attributes}
}

// offered leaves out the options that serve removal, which is destroy's job.
func offered(spec kind.Spec) option.Set {
	return slices.DeleteFunc(spec.Options(), func(o option.Option) bool { return o.Name == "state" || o.Name == "recursive" })
}

func (d definition) attribute(o option.Option) schema.Attribute {
	o.Required = o.Required || slices.Contains(d.required, o.Name)
	// Terraform lets a plan keep a value that the configuration omits only if
	// the attribute is computed.
	return tfschema.Attribute(o, tfschema.Traits{Computed: d.discovered(o.Name)})
}

func lifecycleAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"id":  schema.StringAttribute{Computed: true, MarkdownDescription: "The absolute path, with symlinks resolved as they were when the resource was created."},
		"ssh": resourceSSH(),
		"on_destroy": schema.StringAttribute{Optional: true,
			Validators: []validator.String{stringvalidator.OneOf(engine.Revert, engine.Keep, engine.Delete)},
			MarkdownDescription: "`revert` (the default) removes what was created, restores what was replaced and leaves what was already right. " +
				"`keep` leaves everything. `delete` removes it even if it was there before."},
		"revision": schema.Int64Attribute{Computed: true,
			MarkdownDescription: "Counts the applies that changed the host, repairs included. Refer to it from whatever must run after a change."},
		// Being optional is what lets ignore_changes pass it to the plan.
		"drift": schema.ListAttribute{Optional: true, Computed: true, ElementType: types.StringType,
			MarkdownDescription: "What the last refresh found changed on the host, or null. It cannot be set. " +
				"Name it in `ignore_changes` to leave unrepaired the drift that no other attribute shows."},
	}
}
