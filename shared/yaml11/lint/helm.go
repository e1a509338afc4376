package lint

import (
	"fmt"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/keyword"
)

// gradeHelmInteger finds the integers that Helm, which holds every number as a
// float, prints with an exponent.
func (c consumer) gradeHelmInteger(node yaml11.Node, at place) *grade {
	if !c.helmValues || !node.Plain || node.Tag != "" || at.inObject {
		return nil
	}
	s, _ := yaml11.Resolve(node.Text, yaml11.Kubernetes) // a failure leaves no integer
	n, _ := s.Value().(int64)
	printed := fmt.Sprint(float64(n))
	if !strings.Contains(printed, "e") {
		return nil
	}
	effect := fmt.Sprintf("%s is printed as %s by a Helm template", s.Text, printed)
	switch {
	case keyword.Text.Ends(at.key) && !at.list.numbers:
		return c.withholdUnsafeFix(&grade{yaml11.CheckExponent, fmt.Sprintf("%s; write %q", effect, s.Text), Error, fixUnlessCompared}, at)
	case strings.HasSuffix(strings.ToLower(at.parent), "securitycontext"): // charts pass it on whole, with toYaml
		return nil
	}
	severity := Note
	if keyword.MayBeText(at.key) {
		severity = Warning
	}
	message := fmt.Sprintf("%s; write %q if it is text, or print it with int64 or toYaml", effect, s.Text)
	return &grade{yaml11.CheckExponent, message, severity, leave}
}
