package testlab

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// The bearer tokens that a Kube accepts.
const (
	// KubeAdmin may do everything.
	KubeAdmin = "admin-token"
	// KubeTenant is the user "tenant", who has only the rights that a test grants.
	KubeTenant = "tenant-token"
)

// A Kube is a real control plane on loopback: etcd, kube-apiserver, and the
// controllers that finish deletions. It has no nodes, so nothing becomes ready
// unless a test patches its status.
type Kube struct {
	URL string
	// CA is the PEM certificate that the server's is signed with.
	CA string
	// Kubeconfig is the path of a file for KubeAdmin.
	Kubeconfig string

	dir, key  string
	transport *http.Transport
	stops     []func()
}

var sharedKube struct {
	sync.Mutex
	kube *Kube
	err  error
}

// SharedKube returns the control plane of this test binary, which it starts on
// first use. It ends with the process, or sooner under RunWithKube.
func SharedKube(t testing.TB) *Kube {
	t.Helper()
	tools := kubeTools{Tool(t, "etcd"), Tool(t, "kube-apiserver"), Tool(t, "kube-controller-manager")}
	sharedKube.Lock()
	defer sharedKube.Unlock()
	if sharedKube.kube == nil {
		sharedKube.kube = &Kube{}
		sharedKube.err = sharedKube.kube.start(tools)
	}
	must(t, sharedKube.err)
	return sharedKube.kube
}

// RunWithKube is the TestMain of a package that uses SharedKube. It hides the
// developer's own clusters from the tests.
func RunWithKube(m *testing.M) {
	for _, name := range []string{"KUBECONFIG", "KUBERNETES_MASTER", "KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT"} {
		_ = os.Unsetenv(name)
	}
	m.Run()
	if kube := sharedKube.kube; kube != nil {
		kube.stop()
	}
}

// KubeconfigText returns a kubeconfig file with one context, "test". The
// namespace may be empty.
func KubeconfigText(server, ca, token, namespace string) string {
	encodedCA, _ := json.Marshal([]byte(ca))
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: test, namespace: %q}}]
clusters: [{name: test, cluster: {server: %q, certificate-authority-data: %s}}]
users: [{name: test, user: {token: %q}}]
`, namespace, server, encodedCA, token)
}

// UseKube points the lab's commands at the shared control plane.
func (l *Lab) UseKube() *Kube {
	l.T.Helper()
	kube := SharedKube(l.T)
	l.Setenv("KUBECONFIG", kube.Kubeconfig)
	l.Setenv("KUBECACHEDIR", filepath.Join(kube.dir, "cache"))
	return kube
}

// ClientCertificate returns the PEM certificate and key of an administrator.
func (k *Kube) ClientCertificate() (certificate, key string) { return k.CA, k.key }

// Get returns the object at an API path, or nil if there is none.
func (k *Kube) Get(t testing.TB, path string) map[string]any {
	t.Helper()
	code, body, err := k.request(http.MethodGet, path, "", "")
	must(t, err)
	if code == http.StatusNotFound {
		return nil
	}
	var object map[string]any
	if code != http.StatusOK || json.Unmarshal(body, &object) != nil {
		t.Fatalf("GET %s: %d %s", path, code, body)
	}
	return object
}

// Create posts an object, in YAML or JSON, to a collection.
func (k *Kube) Create(t testing.TB, path, object string) {
	t.Helper()
	k.mustRequest(t, http.MethodPost, path, "application/yaml", object)
}

// Edit sends a JSON merge patch, as the field manager "hand".
func (k *Kube) Edit(t testing.TB, path, patch string) {
	t.Helper()
	k.mustRequest(t, http.MethodPatch, path, "application/merge-patch+json", patch)
}

// Delete deletes an object or a collection, without waiting.
func (k *Kube) Delete(t testing.TB, path string) {
	t.Helper()
	k.mustRequest(t, http.MethodDelete, path, "application/json", `{"propagationPolicy": "Background"}`)
}

func (k *Kube) mustRequest(t testing.TB, method, path, contentType, body string) {
	t.Helper()
	code, answer, err := k.request(method, path, contentType, body)
	must(t, err)
	if code >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: %d %s", method, path, code, answer)
	}
}

func (k *Kube) request(method, path, contentType, body string) (int, []byte, error) {
	request, err := http.NewRequest(method, k.URL+path, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + KubeAdmin}, "Content-Type": {contentType}, "User-Agent": {"hand"}}
	response, err := (&http.Client{Transport: k.transport, Timeout: 2 * time.Minute}).Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}
