package config

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// maxShown bounds a report: one fault often causes a run of others.
const maxShown = 5

// Error returns nil when diags holds no error. Otherwise its text is what HCL
// prints, source lines included, less the first "Error: ", which a front adds.
func (s Sources) Error(diags hcl.Diagnostics) error {
	if !diags.HasErrors() {
		return nil
	}
	var text strings.Builder
	if err := hcl.NewDiagnosticTextWriter(&text, s, 0, false).WriteDiagnostics(diags[:min(len(diags), maxShown)]); err != nil {
		return diags
	}
	if len(diags) > maxShown {
		fmt.Fprintf(&text, "(and %d more)", len(diags)-maxShown)
	}
	return &sourceError{strings.TrimSpace(strings.TrimPrefix(text.String(), "Error: ")), diags}
}

// Fault returns an error diagnostic about the text at a range.
func Fault(at hcl.Range, summary, detail string, args ...any) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &at}
}

type sourceError struct {
	text  string
	diags hcl.Diagnostics
}

func (e *sourceError) Error() string { return e.text }
func (e *sourceError) Unwrap() error { return e.diags }
