package manifest

import (
	"context"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

func (r *run) warn(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// advise notes that a warning holds this advice, and returns it.
func (r *run) advise(advice option.Advice) option.Advice {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.advice, advice) {
		r.advice = append(r.advice, advice)
	}
	return advice
}

// assumes reports whether the run may go on without something that is missing, and warns if so.
func (r *run) assumes(missing string) bool {
	warning := missing + " does not exist; an earlier step has to create it"
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lenient && !slices.Contains(r.missing, warning) {
		r.warnings, r.missing = append(r.warnings, warning), append(r.missing, warning)
	}
	return r.lenient
}

// serverWarnings passes the server's warnings to the function in the request's context.
type serverWarnings struct{}

func (serverWarnings) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warn, ok := ctx.Value(serverWarnings{}).(func(string)); ok {
		warn(text)
	}
}

// warningAbout returns a context whose requests' warnings are reported for the step.
func (r *run) warningAbout(ctx context.Context, s *step) context.Context {
	return context.WithValue(ctx, serverWarnings{}, func(text string) { r.warn("%s: %s", s.id, s.redact(text)) })
}

// withoutWarnings is for a dry run of an object that nobody wants as it is sent.
func withoutWarnings(ctx context.Context) context.Context {
	return context.WithValue(ctx, serverWarnings{}, nil)
}
