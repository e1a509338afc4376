package manifest_test

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// A webhook guards the site's widgets. It is down at first. Once up, it denies
// a widget that has a password, and repeats the password.
type webhook struct {
	up            atomic.Bool
	denials       atomic.Int32
	configuration string
}

func newWebhook(t *testing.T) *webhook {
	hook := &webhook{}
	server := httptest.NewTLSServer(hook)
	t.Cleanup(server.Close)
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	// The escape keeps the site's name out of the certificate.
	bundle := strings.ReplaceAll(base64.StdEncoding.EncodeToString(ca), "N", `\x4e`)
	hook.configuration = fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: NS},
  webhooks: [{name: guard.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: %q, caBundle: "%s"},
    rules: [{apiGroups: [NS.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [widgets]}]}]}`, server.URL, bundle)
	return hook
}

func (h *webhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review struct {
		Request struct {
			UID    string
			Object struct{ Spec struct{ Password string } }
		}
	}
	if !h.up.Load() || json.NewDecoder(r.Body).Decode(&review) != nil {
		http.Error(w, "starting", http.StatusServiceUnavailable)
		return
	}
	password := review.Request.Object.Spec.Password
	if password != "" {
		h.denials.Add(1)
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response":
		{"uid": %q, "allowed": %t, "status": {"message": "%s is too weak"}}}`, review.Request.UID, password == "", password)
}

func TestWebhookThatIsDownIsRetriedAndADenialIsNot(t *testing.T) {
	s := newSite(t)
	hook, crd := newWebhook(t), widgetCRD(sized+", password: {type: string}")
	s.whenWaiting("Widget", func() { hook.up.Store(true) })
	s.apply(widget("size: 1"), hook.configuration, crd)

	_, err := s.tryApply(widget("password: hunter2"), hook.configuration, crd)
	s.wantError(err, "guard.example.com", "denied the request: (hidden) is too weak")
	if denials := hook.denials.Load(); denials != 1 {
		t.Errorf("the webhook was asked %d times", denials)
	}

	hook.up.Store(false)
	_, err = s.cluster.Plan(t.Context(), s.set(widget("size: 2"), hook.configuration, crd))
	if message := s.wantError(err, `failed calling webhook "guard.example.com"`); strings.Contains(message, "timed out") {
		t.Errorf("the plan waited: %s", message)
	}
	s.options.Timeout = time.Second
	_, err = s.tryApply(widget("size: 2"), hook.configuration, crd)
	s.wantError(err, "timed out after 1s", `failed calling webhook "guard.example.com"`)
}

func TestWaitNamesWhatIsStuckAndEndsWhenItIsReady(t *testing.T) {
	s := newSite(t)
	documents := []string{deployment("replicas: 2,", ""), configMap("new", "")}
	s.apply(configMap("old", ""))
	s.options.Wait, s.options.Timeout = true, 500*time.Millisecond
	report, err := s.tryApply(documents...)
	s.wantError(err, "Deployment/NS/web", "timed out after 500ms", "0 of 2 replicas")
	s.want(report, "created ConfigMap/NS/new", "created Deployment/NS/web")

	s.options.Timeout = time.Minute
	s.whenWaiting("Deployment", func() {
		s.edit(deployments+"/web/status",
			`{"status": {"observedGeneration": 1, "replicas": 2, "updatedReplicas": 2, "readyReplicas": 2, "availableReplicas": 2}}`)
	})
	s.want(s.apply(documents...), "deleted ConfigMap/NS/old")
}

func TestWaitStopsAtAFailure(t *testing.T) {
	s := newSite(t)
	s.options.Wait = true
	s.whenWaiting("Deployment", func() {
		s.edit(deployments+"/web/status", `{"status": {"conditions": [{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]}}`)
	})
	if message := s.applyFails(deployment("", ""), "it failed", "ProgressDeadlineExceeded"); strings.Contains(message, "timed out") {
		t.Error(message)
	}
}
