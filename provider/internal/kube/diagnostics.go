package kube

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

// title names the set in full, since Terraform shows only the first of the warnings that have one title.
func title(format string, set manifest.SetID) string {
	if set.Namespace != "" {
		return fmt.Sprintf(format+" (namespace %s)", set.Name, set.Namespace)
	}
	return fmt.Sprintf(format, set.Name)
}

func warn(diags *diag.Diagnostics, set manifest.SetID, warnings []string) {
	if len(warnings) > 0 {
		diags.AddWarning(title("Warnings for the set %s", set), strings.Join(warnings, "\n"))
	}
}

func reportApply(diags *diag.Diagnostics, set manifest.SetID, report manifest.Report, err error) {
	warn(diags, set, report.Warnings)
	if err != nil {
		diags.AddError(title("Cannot apply the set %s", set), err.Error())
	}
}

// skips reports whether on_unreachable lets an error pass.
func (c *connection) skips(err error) bool {
	return c.skipUnreachable && errors.Is(err, manifest.ErrUnreachable)
}

// reportFailure is for a refresh or a deletion, which on_unreachable governs.
func (c *connection) reportFailure(diags *diag.Diagnostics, verb string, set manifest.SetID, err error) {
	switch {
	case err == nil:
	case c.skips(err) && verb == "refresh":
		c.down.Store(&err)
		diags.AddWarning(title("The set %s is taken to be as it was, since its cluster cannot be reached", set), err.Error())
	case c.skips(err):
		diags.AddWarning(title("The set %s is left behind, since its cluster cannot be reached", set), err.Error())
	case errors.Is(err, manifest.ErrUnreachable):
		diags.AddError(title("Cannot "+verb+" the set %s", set), err.Error()+"\n\n"+feature.UnreachableAdvice)
	default:
		diags.AddError(title("Cannot "+verb+" the set %s", set), err.Error())
	}
}

// indented keeps Terraform from wrapping the lines.
func indented(lines string) string {
	return "  " + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n  ")
}
