package host

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	ephemeralschema "github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// fileSource is the data source ensure_file, and fileSecret the ephemeral resource.
type (
	fileSource struct{ *process }
	fileSecret struct{ *process }
)

func (fileSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_file"
}

func (fileSecret) Metadata(_ context.Context, req ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_file"
}

func (fileSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := fileAttributes[datasourceschema.Attribute](false)
	attributes["sensitive"] = schema.BoolAttribute{Optional: true,
		MarkdownDescription: "`true` leaves the content and its digest out. `false` reads a file that only its owner may read, which is otherwise left out with a warning. " +
			"A file that is known to hold a write-only or sensitive value is always left out."}
	resp.Schema = datasourceschema.Schema{Attributes: attributes,
		MarkdownDescription: "Reads a file on a host, and can wait for it to appear. The content goes into Terraform's state; " +
			"for a secret, use the ephemeral resource of the same name."}
}

func (fileSecret) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = ephemeralschema.Schema{Attributes: fileAttributes[ephemeralschema.Attribute](true),
		MarkdownDescription: "Reads a secret from a file on a host, such as a kubeconfig or a join token, and can wait for it to appear. " +
			"Nothing reaches a plan or the state. Needs Terraform 1.10 or OpenTofu 1.11."}
}

func fileAttributes[Attribute any](sensitive bool) map[string]Attribute {
	text := func(doc string) schema.Attribute {
		return schema.StringAttribute{Computed: true, MarkdownDescription: doc}
	}
	attributes := map[string]Attribute{}
	for name, attribute := range map[string]schema.Attribute{
		"ssh":    sshAttribute(sshDoc),
		"id":     text("The absolute path, with symlinks resolved."),
		"exists": schema.BoolAttribute{Computed: true, MarkdownDescription: "Whether the file exists. If not, what describes it is null."},
		"content": schema.StringAttribute{Computed: true, Sensitive: sensitive,
			MarkdownDescription: "The text, or null if it is not UTF-8. Terraform normalises every string, so take exact bytes from `content_base64`."},
		"content_base64": schema.StringAttribute{Computed: true, Sensitive: sensitive, MarkdownDescription: "The bytes, in base64."},
		"sha256":         text("The digest of the bytes, as `sha256sum` prints it."),
		"size":           schema.Int64Attribute{Computed: true, MarkdownDescription: "The size in bytes."},
		"mode":           text("The mode, such as `0644`."),
		"owner":          text("The owner's name, or else number."),
		"group":          text("The group's name, or else number."),
	} {
		attributes[name] = attribute.(Attribute)
	}
	tfschema.Add(attributes, new(fileQuery).options())
	return attributes
}

func (s fileSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	v := tfvalue.ObjectOf(req.Config.Raw)
	err := s.readFile(ctx, v, func(host engine.Host, seen engine.Observation) bool {
		return s.mayStore(ctx, host, v, seen, &resp.Diagnostics)
	})
	s.reportRead(&resp.Diagnostics, v, "Cannot read "+v.Text("path"), err)
	resp.State.Raw = v.Value(req.Config.Raw.Type())
}

func (s fileSecret) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	v := tfvalue.ObjectOf(req.Config.Raw)
	err := s.readFile(ctx, v, func(engine.Host, engine.Observation) bool { return true })
	// Terraform, unlike OpenTofu, takes an unknown result, and opens it again for the apply.
	mayBeUnknown := !tfrun.Current().OpenTofu
	if !mayBeUnknown || !errors.Is(err, errUnknownHost) {
		s.reportRead(&resp.Diagnostics, v, "Cannot read "+v.Text("path"), err)
	}
	for name, attribute := range resp.Result.Schema.GetAttributes() {
		if err != nil && mayBeUnknown && attribute.IsComputed() {
			v.Set(name, tftypes.UnknownValue)
		}
	}
	resp.Result.Raw = v.Value(req.Config.Raw.Type())
}

// mayStore reports whether a file's content may go into Terraform's state. A
// secret's claim can be lost or never recorded, but its file is private.
func (s fileSource) mayStore(ctx context.Context, host engine.Host, v tfvalue.Object, seen engine.Observation, diags *diag.Diagnostics) bool {
	if v.Flag("sensitive") {
		return false
	}
	file := location{s.hosts.placeOf(v).Machine, seen.RealPath}
	claims, secret := s.claimsAt(ctx, host, file)
	claimedWhole := slices.ContainsFunc(claims, func(c state.Claim) bool { return c.Kind == "file" })
	why := "It holds a write-only or sensitive value."
	switch {
	case secret:
	case seen.Mode&0o044 == 0 && !claimedWhole && !v.Has("sensitive"):
		why = "Only its owner may read it, so it may hold a secret. To store it all the same, set sensitive = false."
	case s.secrets.mayRead(file):
		return true
	}
	diags.AddWarning("The content of "+seen.Path+" was not read", why+
		" To use the content without storing it, read it with the ephemeral resource ensure_file. If you need no content, set sensitive = true.")
	return false
}
