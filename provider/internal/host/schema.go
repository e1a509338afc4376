package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

func (r *hostResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + r.Name
	// A line's key and a block's name change in place.
	resp.ResourceBehavior.MutableIdentity = true
}

func (r *hostResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := r.lifecycleAttributes()
	for _, o := range r.offered {
		hasTwin := r.Secret && o.Name == r.Text
		o.Required = (o.Required || slices.Contains(r.Needs, o.Name)) && !hasTwin
		// Terraform lets a plan keep a value that the configuration omits only if
		// the attribute is computed.
		attributes[o.Name] = tfschema.Attribute(o, tfschema.Traits{Computed: r.discovered(o.Name) && !o.Required})
		if hasTwin {
			r.addWriteOnly(attributes, o)
		}
	}
	if r.Name == customKind {
		attributes["kind"] = schema.StringAttribute{Required: true, MarkdownDescription: "The plugin's name. A change replaces the resource."}
	}
	resp.Schema = schema.Schema{MarkdownDescription: strings.Join(append([]string{r.Summary + "."}, r.Details...), "\n\n"), Attributes: attributes}
}

func (d definition) addWriteOnly(attributes map[string]schema.Attribute, text option.Option) {
	text.Doc = fmt.Sprintf("Like %#q, for a secret: this resource keeps it out of plans and state, and it implies %#q. Needs Terraform or OpenTofu 1.11.", d.Text, "sensitive")
	// Terraform never has the value to show, and Sensitive would have it mark and store a path for every instance.
	attributes[d.writeOnly()] = tfschema.Attribute(text, tfschema.Traits{WriteOnly: true})
	attributes[d.version()] = schema.Int64Attribute{Optional: true,
		MarkdownDescription: fmt.Sprintf("When set, a new value of %#q plans no change until this number changes too. "+
			"Use it with a value that differs on every run. Drift is still repaired.", d.writeOnly())}
}

func (d definition) lifecycleAttributes() map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{
		"id":  schema.StringAttribute{Computed: true, MarkdownDescription: "The absolute path, with symlinks resolved as they were at the last apply."},
		"ssh": sshAttribute(sshDoc),
		"on_destroy": schema.StringAttribute{Optional: true,
			Validators: []validator.String{stringvalidator.OneOf(engine.Revert, engine.Keep, engine.Delete)},
			MarkdownDescription: "`revert` (the default) removes what was created, restores what was replaced and leaves what was already right. " +
				"`keep` leaves everything, and works without a connection. `delete` removes it even if it was there before."},
		"revision": schema.Int64Attribute{Computed: true,
			MarkdownDescription: "Counts the applies that changed the host, repairs included. Refer to it from whatever must run after a change."},
		// Being optional is what lets ignore_changes pass it to the plan.
		"drift": schema.ListAttribute{Optional: true, Computed: true, ElementType: types.StringType,
			MarkdownDescription: "What the last refresh found changed on the host, or null. It cannot be set. " +
				"Name it in `ignore_changes` to leave unrepaired the drift that no other attribute shows."},
	}
	if !d.hasPath() {
		d.addEffects(attributes)
	}
	if d.offers("source") {
		attributes["changes"] = schema.StringAttribute{Computed: true,
			MarkdownDescription: "How `source` differed from the host at the last refresh: the paths, and a diff of text that anyone may read. " +
				"The plan shows it, and the apply empties it."}
	}
	return attributes
}
