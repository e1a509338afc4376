package host

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// addWarnings names the resource in each summary, because Terraform shows only
// one of the warnings that share a summary.
func addWarnings(diags *diag.Diagnostics, label string, warnings []string) {
	if len(warnings) > 0 {
		diags.AddWarning("Note on "+label, strings.Join(warnings, "\n\n"))
	}
}

// addOptionError points each fault at its attribute under parent.
func addOptionError(diags *diag.Diagnostics, parent path.Path, err error) {
	for _, fault := range option.Split(err) {
		var bad *option.Error
		if errors.As(fault, &bad) {
			diags.AddAttributeError(parent.AtName(bad.Option), "Invalid "+bad.Option, fmt.Sprintf("%s: %v.", bad.Option, bad.Err))
		} else {
			diags.AddError("Invalid configuration", fault.Error())
		}
	}
}

// warnUnreachable names the host in the summary, so that Terraform folds the
// warnings of all its resources into one.
func (h *hosts) warnUnreachable(diags *diag.Diagnostics, v tfvalue.Object, err error, outcome string) {
	diags.AddWarning(h.placeOf(v).describe()+" cannot be reached", outcome+"\n\n"+err.Error())
}

// explain adds the way out to the error of a refresh or a destroy.
func explain(err error) string {
	if unreachable(err) {
		return err.Error() + "\n\n" + feature.UnreachableAdvice + " That also lets a plan go on to the host's new address or key."
	}
	return err.Error()
}

// reportRead is for a data source or an ephemeral resource, which has no earlier result to keep.
func (p *process) reportRead(diags *diag.Diagnostics, v tfvalue.Object, summary string, err error) {
	switch {
	case errors.Is(err, errUnknownHost):
		diags.AddError(summary, fmt.Sprintf("The provider block is incomplete: %v. "+
			"Add depends_on for the resources that it refers to, and this will be read during the apply.", err))
	case unreachable(err) && p.hosts.skipUnreachable:
		p.hosts.warnUnreachable(diags, v, err, summary+", so there are no results.")
	case errors.As(err, new(*option.Error)) && !unreachable(err):
		addOptionError(diags, path.Empty(), err)
	case err != nil:
		diags.AddError(summary, explain(err))
	}
}
