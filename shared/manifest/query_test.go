package manifest_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

func TestGetWaitsForWhatItIsTold(t *testing.T) {
	s := newSite(t)
	const path = "/api/v1/namespaces/NS/services/web"
	get := func(timeout time.Duration, waitFor ...string) (map[string]any, error) {
		return s.cluster.Get(t.Context(), manifest.Query{APIVersion: "v1", Kind: "Service", Name: "web", Namespace: s.name, WaitFor: waitFor, Timeout: timeout})
	}
	if _, err := get(time.Minute); !errors.Is(err, manifest.ErrNoObject) {
		t.Errorf("got %v for an object that does not exist", err)
	}
	_, err := get(time.Millisecond, "exists")
	s.wantError(err, "Service/NS/web: timed out", "does not exist in the namespace NS")

	s.kubectl(service("type: LoadBalancer, ports: [{name: http, port: 80}]"), "apply")
	for waitFor, want := range map[string]string{
		"ready":                        "has no address",
		"status.loadBalancer":          "status.loadBalancer has no value",
		"spec.ports[name=http].port=8": "does not have the wanted value",
		"condition=Up":                 "Up is not reported",
		"spec..type":                   `wait_for has "spec..type"`,
	} {
		_, err = get(time.Millisecond, waitFor)
		s.wantError(err, want)
	}

	var reads atomic.Int32
	s.tap.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if reads.Add(1) == 4 {
			s.edit(path+"/status", `{"status": {"loadBalancer": {"ingress": [{"ip": "127.0.0.9"}]},
				"conditions": [{"type": "Up", "status": "False", "reason": "Test", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}`)
		}
		server.ServeHTTP(w, r)
	})
	object, err := get(time.Minute, "ready", "status.loadBalancer.ingress[0].ip", "spec.ports[name=http].port=80", "condition=Up=false")
	s.must(err)
	if address, err := manifest.Field(object, "status.loadBalancer.ingress[0].ip"); address != "127.0.0.9" {
		t.Errorf("the address is %v, %v", address, err)
	}
	if text := fmt.Sprint(object); strings.Contains(text, "managedFields") || strings.Contains(text, "last-applied") {
		t.Errorf("the object has bookkeeping: %s", text)
	}
}

func (s *site) wantStatus(want ...string) {
	s.Helper()
	statuses, err := s.cluster.Status(s.Context(), s.options)
	s.must(err)
	var got []string
	for _, status := range statuses {
		got = append(got, fmt.Sprint(status.ID, " ", status.Health))
	}
	s.wantList("status", got, want...)
}

func TestSetsAndTheirStatusNeedNoManifest(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", ""), configMap("gone", ""), deployment("", ""))
	s.remove(configMaps + "/gone")
	s.wantStatus("ConfigMap/NS/a ready", "ConfigMap/NS/gone missing", "Deployment/NS/web pending")
	sets, err := s.cluster.Sets(t.Context(), "")
	if !slices.Contains(sets, manifest.ListedSet{Namespace: s.name, Name: s.name, Members: 3}) {
		t.Errorf("got %v, %v", sets, err)
	}
}
