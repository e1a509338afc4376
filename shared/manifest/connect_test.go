package manifest_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// bystander is a cluster that the test must not be led to.
func bystander(t *testing.T) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the wrong cluster got %s %s", r.Method, r.URL)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestConnectNeverFallsBack(t *testing.T) {
	lab, other := testlab.New(t), bystander(t)
	address, _ := url.Parse(other.URL)
	usable := testlab.KubeconfigText(other.URL, "", "token", "")
	t.Setenv("HOME", lab.Home)
	t.Setenv("KUBERNETES_MASTER", other.URL)
	t.Setenv("KUBERNETES_SERVICE_HOST", address.Hostname())
	t.Setenv("KUBERNETES_SERVICE_PORT", address.Port())
	_, err := manifest.Connect(manifest.Connection{})
	wantError(t, err, "no cluster is configured", lab.Home+"/.kube/config")

	lab.Write(lab.Home+"/.kube/config", usable)
	for want, connection := range map[string]manifest.Connection{
		"no such file":                                   {Kubeconfig: lab.Path("absent")},
		"is missing or has no context":                   {Kubeconfig: lab.Write("empty", "")},
		`no context "prod"; set context to one of: test`: {Context: "prod"},
		`no context ""`:                                  {Kubeconfig: lab.Write("unchosen", strings.Replace(usable, "current-context: test", "", 1))},
		"no server":                                      {Kubeconfig: lab.Write("serverless", strings.Replace(usable, other.URL, "", 1))},
		"host is empty":                                  {Token: "token"},
		"give only one":                                  {Host: other.URL, Context: "test"},
		"unable to load root certificates":               {Host: address.Host, ClusterCACertificate: "not PEM"},
	} {
		_, err := manifest.Connect(connection)
		wantError(t, err, want)
	}

	t.Setenv("KUBECONFIG", lab.Path("absent"))
	_, err = manifest.Connect(manifest.Connection{})
	wantError(t, err, "no cluster is configured", lab.Path("absent"))
}

func TestServerThatIsNoClusterHasNoEmptySets(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	cluster, err := manifest.Connect(manifest.Connection{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	_, err = cluster.Delete(t.Context(), manifest.Set{SetID: manifest.SetID{Name: "app"}})
	wantError(t, err, "cannot read the set's record from the cluster at "+server.URL)
}

func TestCredentials(t *testing.T) {
	kube, lab := testlab.SharedKube(t), testlab.New(t)
	t.Setenv("KUBECONFIG", lab.Write("other", testlab.KubeconfigText(bystander(t).URL, "", "token", "")))
	certificate, key := kube.ClientCertificate()
	plugin := &manifest.Exec{Command: "/bin/sh", Env: map[string]string{"TOKEN": testlab.KubeAdmin}, Args: []string{"-c",
		`printf '{"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential", "status": {"token": "%s"}}' "$TOKEN"`}}
	accepted := manifest.ErrNoSet.Error()
	for name, c := range map[string]struct {
		manifest.Connection
		want string
	}{
		"kubeconfig":   {manifest.Connection{Kubeconfig: kube.Kubeconfig, Context: "test"}, accepted},
		"token":        {manifest.Connection{Host: strings.TrimPrefix(kube.URL, "https://"), ClusterCACertificate: kube.CA, Token: testlab.KubeAdmin + "\n"}, accepted},
		"certificate":  {manifest.Connection{Host: kube.URL, ClusterCACertificate: kube.CA, ClientCertificate: certificate, ClientKey: key}, accepted},
		"exec":         {manifest.Connection{Host: kube.URL, Insecure: true, Exec: plugin}, accepted},
		"wrong token":  {manifest.Connection{Host: kube.URL, ClusterCACertificate: kube.CA, Token: "wrong"}, "Unauthorized"},
		"wrong name":   {manifest.Connection{Host: kube.URL, ClusterCACertificate: kube.CA, TLSServerName: "other"}, "x509"},
		"unknown root": {manifest.Connection{Host: kube.URL, Token: testlab.KubeAdmin}, "x509"},
	} {
		cluster, err := manifest.Connect(c.Connection)
		if err == nil {
			_, err = cluster.Members(t.Context(), manifest.SetID{Name: "absent"})
		}
		if !strings.Contains(fmt.Sprint(err), c.want) || errors.Is(err, manifest.ErrNoSet) != (c.want == accepted) {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestTextInPlaceOfAPathIsNotRepeated(t *testing.T) {
	kubeconfig := testlab.KubeconfigText("https://127.0.0.1:1", "", "hunter2", "")
	encoded := base64.StdEncoding.EncodeToString([]byte(kubeconfig))
	for _, text := range []string{kubeconfig, encoded, `{"apiVersion": "v1", "token": "hunter2"}`} {
		_, fromOption := manifest.Connect(manifest.Connection{Kubeconfig: text})
		t.Setenv("KUBECONFIG", text)
		_, fromVariable := manifest.Connect(manifest.Connection{})
		_, fromPaths := manifest.Read(text)
		for _, err := range []error{fromOption, fromVariable, fromPaths} {
			if message := wantError(t, err, "text"); strings.Contains(message, "hunter2") || strings.Contains(message, encoded) {
				t.Errorf("the error repeats the text: %s", message)
			}
		}
	}
}

func TestInClusterCredentialsAreUsedOnlyWhenAsked(t *testing.T) {
	s, lab := newSerialSite(t), testlab.New(t)
	inCluster := manifest.Connection{InCluster: true}
	_, err := manifest.Connect(inCluster)
	wantError(t, err, "works only in a Pod")

	address, _ := url.Parse(s.kube.URL)
	t.Setenv("KUBERNETES_SERVICE_HOST", address.Hostname())
	t.Setenv("KUBERNETES_SERVICE_PORT", address.Port())
	defer func(dir string) { *manifest.ServiceAccountDir = dir }(*manifest.ServiceAccountDir)
	*manifest.ServiceAccountDir = lab.Dir
	_, err = manifest.Connect(inCluster)
	wantError(t, err, "no service account mounted")
	_, err = manifest.Connect(manifest.Connection{InCluster: true, Context: "test"})
	wantError(t, err, "goes with no other setting")

	lab.Write("namespace", s.name)
	lab.Write("token", testlab.KubeAdmin)
	lab.Write("ca.crt", s.kube.CA)
	s.cluster, err = manifest.Connect(inCluster)
	s.must(err)
	s.options.Namespace = ""
	s.want(s.apply(configMap("a", "")), "created ConfigMap/NS/a")
}

func TestOIDCAuthProviderRefreshesAndSavesItsToken(t *testing.T) {
	s, lab := newSite(t), testlab.New(t)
	token := func(expiry time.Time) string {
		return "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp": %d}`, expiry.Unix())) + ".e30"
	}
	fresh := token(time.Now().Add(time.Hour))
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"token_endpoint": "http://%s/token", "access_token": "unused", "id_token": %q}`, r.Host, fresh)
	}))
	defer issuer.Close()
	s.tap.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		r.Header.Set("Authorization", strings.Replace(r.Header.Get("Authorization"), fresh, testlab.KubeAdmin, 1))
		server.ServeHTTP(w, r)
	})
	provider := fmt.Sprintf("auth-provider: {name: oidc, config: {client-id: test, idp-issuer-url: %q, id-token: %q, refresh-token: r}}", issuer.URL, token(time.Unix(1, 0)))
	kubeconfig := lab.Write("kubeconfig", strings.Replace(testlab.KubeconfigText(s.tap.URL, s.tap.CA, "", ""), `token: ""`, provider, 1))
	var err error
	s.cluster, err = manifest.Connect(manifest.Connection{Kubeconfig: kubeconfig})
	s.must(err)
	s.want(s.apply(configMap("a", "")), "created ConfigMap/NS/a")
	if !strings.Contains(lab.Read("kubeconfig"), fresh) {
		t.Error("the new token was not saved")
	}
}
