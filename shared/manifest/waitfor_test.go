package manifest_test

import (
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

func TestGetStopsAtAFailureAndPassesOverAnOldCondition(t *testing.T) {
	s := newSite(t)
	const crd = "x-kubernetes-preserve-unknown-fields: true, type: object, properties: {spec"
	s.apply(strings.Replace(widgetCRD(sized), "type: object, properties: {spec", crd, 1), widget("size: 1"))
	s.edit(widgets+"/one", `{"status": {"conditions": [
		{"type": "Stalled", "status": "True"}, {"type": "Up", "status": "True", "observedGeneration": 1}]}}`)
	get := func(timeout time.Duration, waitFor string) error {
		_, err := s.cluster.Get(t.Context(), manifest.Query{
			APIVersion: s.name + ".example.com/v1", Kind: "Widget", Name: "one", Namespace: s.name, WaitFor: []string{waitFor}, Timeout: timeout,
		})
		return err
	}
	s.wantError(get(time.Hour, "ready"), "Stalled")
	s.wantError(get(time.Millisecond, "condition=Up"), "timed out", "earlier")
}
