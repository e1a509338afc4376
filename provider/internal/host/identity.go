package host

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

var identityDocs = map[string]string{
	"key":  "The key of the line or setting.",
	"name": "The name.",
	"path": "The absolute path.",
	"kind": "The plugin's name.",
}

func (r *hostResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	attributes := map[string]identityschema.Attribute{
		r.subject(): identityschema.StringAttribute{RequiredForImport: true, Description: identityDocs[r.subject()]},
		"host":      identityschema.StringAttribute{OptionalForImport: true, Description: "The resource's own ssh host. Null is the provider's."},
	}
	for i, name := range r.part() {
		attributes[name] = identityschema.StringAttribute{RequiredForImport: i == 0, OptionalForImport: i > 0, Description: identityDocs[name]}
	}
	resp.IdentitySchema = identityschema.Schema{Attributes: attributes}
}

// identify derives the identity from the state, since older versions of
// Terraform store none.
func identify(ctx context.Context, identity *tfsdk.ResourceIdentity, state values, rec record) {
	if identity == nil {
		return
	}
	objectType := identity.Schema.Type().TerraformType(ctx)
	v := nullValues(objectType)
	for name, text := range map[string]string{
		"path": cmp.Or(state.text("id"), state.text("path")),
		"host": valuesOf(state["ssh"]).text("host"),
		"key":  cmp.Or(state.text("key"), rec.Key),
		"name": state.text("name"),
		"kind": state.text("kind"),
	} {
		if text != "" {
			v.set(name, text)
		}
	}
	identity.Raw = v.object(objectType)
}
