package feature

import (
	"context"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

const (
	onUnreachable    = "on_unreachable"
	onUnreachableEnv = "ENSURE_ON_UNREACHABLE"

	// UnreachableAdvice ends the error of a refresh or a destroy that on_unreachable would let pass.
	UnreachableAdvice = `If it is gone for good, set on_unreachable = "skip" in the provider block, or ` + onUnreachableEnv + `=skip for one run. ` +
		"A refresh then keeps what it knew, and a destroy lets go of the resource."
)

// Options returns the settings of the provider block that every feature obeys.
func Options() option.Set {
	return option.Set{{Name: onUnreachable, Choices: []string{"error", "skip"}, Field: new(string),
		Doc: "What a refresh or a destroy does when its host or cluster cannot be reached: `error` (the default), or `skip`, " +
			"under which a refresh keeps what it knew, a destroy lets go, and both warn. A create or an update fails either way. " +
			"The default is `" + onUnreachableEnv + "`."}}
}

// SkipsUnreachable reads on_unreachable from the provider block, or else from
// the environment. A value that is unknown or invalid skips nothing; the
// provider reports the error, so a feature need not.
func SkipsUnreachable(ctx context.Context, config tfsdk.Config) (bool, error) {
	var given types.String
	config.GetAttribute(ctx, path.Root(onUnreachable), &given)
	name, value := onUnreachable, given.ValueString()
	if given.IsNull() {
		name, value = onUnreachableEnv, os.Getenv(onUnreachableEnv)
	}
	if value != "" && value != "error" && value != "skip" {
		return false, fmt.Errorf("%s: expected error or skip, not %q", name, value)
	}
	return value == "skip", nil
}
