package testlab

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A KubeTap is a proxy on loopback that notes each request on its way to a Kube.
type KubeTap struct {
	URL string
	// CA is the proxy's PEM certificate.
	CA string

	mu        sync.Mutex
	requests  []string
	intercept KubeInterceptor
}

// A KubeInterceptor answers a request in place of the server, which it may still call.
type KubeInterceptor func(w http.ResponseWriter, r *http.Request, server http.Handler)

// Intercept sends the requests that follow to a function or, for nil, to the server.
func (tap *KubeTap) Intercept(intercept KubeInterceptor) {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	tap.intercept = intercept
}

// Tap returns a new proxy, which closes when the test ends.
func (k *Kube) Tap(t testing.TB) *KubeTap {
	t.Helper()
	target, err := url.Parse(k.URL)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, proxy.ErrorLog = k.transport, log.New(io.Discard, "", 0)

	tap := &KubeTap{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		verb := r.Method
		if r.URL.Query().Has("dryRun") {
			verb = "DRYRUN"
		}
		tap.mu.Lock()
		tap.requests = append(tap.requests, verb+" "+r.URL.Path)
		intercept := tap.intercept
		tap.mu.Unlock()
		if intercept != nil {
			intercept(w, r, proxy)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, proxy.ErrorLog
	server.StartTLS()
	t.Cleanup(server.Close)
	tap.URL = server.URL
	tap.CA = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	return tap
}

// Requests returns those since the last call of Requests or Writes, each as
// "VERB /path". The verb of a dry run is DRYRUN.
func (tap *KubeTap) Requests() []string {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	requests := tap.requests
	tap.requests = nil
	return requests
}

// Writes is Requests without reads and dry runs.
func (tap *KubeTap) Writes() []string {
	return slices.DeleteFunc(tap.Requests(), func(request string) bool {
		return strings.HasPrefix(request, "GET ") || strings.HasPrefix(request, "DRYRUN ")
	})
}
