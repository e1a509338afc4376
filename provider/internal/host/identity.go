package host

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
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
func identify(ctx context.Context, identity *tfsdk.ResourceIdentity, state tfvalue.Object, rec record) {
	if identity == nil {
		return
	}
	objectType := identity.Schema.Type().TerraformType(ctx)
	v := tfvalue.NullObject(objectType)
	for name, text := range map[string]string{
		"path": cmp.Or(state.Text("id"), state.Text("path")),
		"host": tfvalue.ObjectOf(state["ssh"]).Text("host"),
		"key":  cmp.Or(state.Text("key"), rec.Key),
		"name": state.Text("name"),
		"kind": state.Text("kind"),
	} {
		if text != "" {
			v.Set(name, text)
		}
	}
	identity.Raw = v.Value(objectType)
}
