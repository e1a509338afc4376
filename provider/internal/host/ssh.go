package host

import (
	"context"
	"errors"
	"strings"

	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

const (
	sshDoc = "Work on another machine, over the system's `ssh`. State, claims and locks are then that machine's. " +
		"What is not set here comes from the provider's `ssh`."
	providerSSHDoc = "The default for the `ssh` of every host resource and of `ensure_drift`, setting by setting. " +
		"With this set, none of them works on the local machine."
)

// sshSettings builds the nested attributes in any of the framework's three
// schema packages, whose attribute types satisfy each other's interfaces.
func sshSettings[Attribute any]() map[string]Attribute {
	attributes := map[string]Attribute{}
	for _, o := range new(remote.Target).Options() {
		o.Required = false // the host may come from the provider
		attributes[o.Name] = tfschema.Attribute(o, tfschema.Traits{Sensitive: strings.HasSuffix(o.Name, "private_key") || o.Name == "sudo_password"}).(Attribute)
	}
	return attributes
}

func resourceSSH() schema.Attribute {
	return schema.SingleNestedAttribute{Optional: true, Attributes: sshSettings[schema.Attribute](),
		Validators: []validator.Object{sshValidator{}}, MarkdownDescription: sshDoc + " A new `host` or `port` replaces the resource."}
}

func dataSourceSSH() datasourceschema.Attribute {
	return datasourceschema.SingleNestedAttribute{Optional: true, Attributes: sshSettings[datasourceschema.Attribute](),
		Validators: []validator.Object{sshValidator{}}, MarkdownDescription: sshDoc}
}

func providerSSH() providerschema.Attribute {
	return providerschema.SingleNestedAttribute{Optional: true, Attributes: sshSettings[providerschema.Attribute](),
		Validators: []validator.Object{sshValidator{}}, MarkdownDescription: providerSSHDoc}
}

// sshValidator checks the settings that are known. The host may come from elsewhere.
type sshValidator struct{}

func (sshValidator) Description(context.Context) string { return "must be valid SSH settings" }

func (v sshValidator) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (sshValidator) ValidateObject(ctx context.Context, req validator.ObjectRequest, resp *validator.ObjectResponse) {
	raw, err := req.ConfigValue.ToTerraformValue(ctx)
	if settings := valuesOf(raw); err == nil && settings != nil {
		_, err = targetOf(values{"host": tftypes.NewValue(tftypes.String, "host")}, settings)
	}
	addOptionError(&resp.Diagnostics, req.Path, err)
}

var errNoHost = errors.New("ssh has no host, either here or in the provider block; " +
	"to work on the local machine, use a provider configuration that has no ssh")

// targetOf lays a resource's own settings over the defaults. It leaves out
// those that are unknown.
func targetOf(defaults, own values) (target remote.Target, err error) {
	settings := map[string]any{}
	for _, layer := range []values{defaults, own} {
		if host := layer.get("host"); host != nil && settings["host"] != nil && host != settings["host"] {
			delete(settings, "host_key") // the default's key is the default host's
		}
		for name := range layer {
			if value := layer.get(name); value != nil {
				settings[name] = value
			}
		}
	}
	if settings["host"] == nil {
		return target, errNoHost
	}
	if err := target.Options().Decode(settings); err != nil {
		return target, err
	}
	return target, target.Validate()
}

// machine names where a resource is, whoever logs in. It is empty for this machine.
func (h *hosts) machine(v values) string {
	if h.ssh == nil && !v.has("ssh") {
		return ""
	}
	target, _ := targetOf(h.ssh, valuesOf(v["ssh"]))
	return remote.Target{Host: target.Host, Port: target.Port}.String()
}

// mayMove reports whether a resource's own ssh now leads, or may turn out to
// lead, to another machine.
func (h *hosts) mayMove(config, prior values) bool {
	own := valuesOf(config["ssh"])
	return !config["ssh"].IsKnown() || !own.known("host") || !own.known("port") || h.machine(config) != h.machine(prior)
}
