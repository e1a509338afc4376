package manifest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

type reply func(http.ResponseWriter)

func page(code int, contentType, body string) reply {
	return func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(code)
		fmt.Fprint(w, body)
	}
}

func status(code int, reason, message string) reply {
	return page(code, "application/json",
		fmt.Sprintf(`{"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": %d, "reason": %q, "message": "%s"}`, code, reason, message))
}

// Each request fails once, before the server sees it or after the server has acted on it.
func TestRunOutlastsABadReplyToEveryRequest(t *testing.T) {
	for name, bad := range map[string]reply{
		"502":    page(http.StatusBadGateway, "text/html", "<h1>Bad Gateway</h1>"),
		"503":    page(http.StatusServiceUnavailable, "text/plain", "no healthy upstream"),
		"504":    page(http.StatusGatewayTimeout, "text/plain", "upstream timed out"),
		"429":    status(http.StatusTooManyRequests, "TooManyRequests", "slow down"),
		"leader": status(http.StatusInternalServerError, "", "etcdserver: leader changed"),
		"reset":  func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
	} {
		for _, landed := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", landed), func(t *testing.T) {
				s := newSite(t)
				var failed sync.Map
				s.tap.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
					if _, again := failed.LoadAndDelete(r.Method + r.URL.String()); again {
						server.ServeHTTP(w, r)
						return
					}
					failed.Store(r.Method+r.URL.String(), true)
					if landed {
						server.ServeHTTP(httptest.NewRecorder(), r)
					}
					bad(w)
				})
				run := func(documents ...string) manifest.Report {
					report, err := s.tryApply(documents...)
					s.must(err)
					return report
				}
				s.want(run(configMap("a", "key: one"), configMap("b", "")), "created ConfigMap/NS/a", "created ConfigMap/NS/b")
				s.edit(configMaps+"/a", `{"data": {"key": "edited"}}`)
				s.want(run(configMap("a", "")), "updated ConfigMap/NS/a", "data.key", "deleted ConfigMap/NS/b")
				s.want(s.delete(), "deleted ConfigMap/NS/a")
				s.wantExists(recordPath, false)
			})
		}
	}
}

func TestRefusedConnectionsAreRetried(t *testing.T) {
	s := newSite(t)
	reserved, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	s.must(reserved.Close())
	s.cluster, err = manifest.Connect(manifest.Connection{Host: reserved.Addr().String(), ClusterCACertificate: s.kube.CA, Token: testlab.KubeAdmin})
	s.must(err)

	impatient := s.set(configMap("a", ""))
	impatient.Timeout = 200 * time.Millisecond
	_, err = s.cluster.Apply(t.Context(), impatient)
	s.wantError(err, "timed out after 200ms", "connection refused")
	if !errors.Is(err, manifest.ErrUnreachable) {
		t.Errorf("%v is not ErrUnreachable", err)
	}

	time.AfterFunc(300*time.Millisecond, func() { forward(t, reserved.Addr().String(), strings.TrimPrefix(s.kube.URL, "https://")) })
	s.want(s.apply(configMap("a", "")), "created ConfigMap/NS/a")
}

// forward passes connections on until the test ends.
func forward(t *testing.T, from, to string) {
	listener, err := net.Listen("tcp", from)
	if err != nil {
		t.Error(err)
		return
	}
	context.AfterFunc(t.Context(), func() { _ = listener.Close() })
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		if server, err := net.Dial("tcp", to); err == nil {
			go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
			go func() { _, _ = io.Copy(client, server); _ = client.Close() }()
		}
	}
}

func TestRetryAfterIsObeyedWithinTheTimeout(t *testing.T) {
	s := newSite(t)
	s.tap.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Retry-After", "3")
		status(http.StatusTooManyRequests, "TooManyRequests", "slow down")(w)
	})
	s.options.Timeout = 2 * time.Second
	s.applyFails(configMap("a", ""), "the timeout of 2s ends before the 3s", "429")
	s.wantList("requests", s.tap.Requests(), "GET "+recordPath)
}

func TestPageOfAGatewayIsNeverGone(t *testing.T) {
	s := newSite(t)
	s.apply(deployment("", ""))
	for _, bad := range []reply{
		page(http.StatusNotFound, "text/html", "<h1>Not Found</h1>"),
		page(http.StatusNotFound, "text/plain", "404 page not found\n"),
		page(http.StatusNotFound, "application/json", `{"message": "no Route matched"}`),
		page(http.StatusOK, "text/html", "<h1>Sign in</h1>"),
		page(http.StatusOK, "application/json", "{}"),
	} {
		for _, prefix := range []string{"/apis", "/apis/apps/v1", "/apis/apps/v1/namespaces"} {
			s.tap.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
				if strings.HasPrefix(r.URL.Path, prefix) {
					bad(w)
				} else {
					server.ServeHTTP(w, r)
				}
			})
			_, err := s.cluster.Delete(t.Context(), s.options)
			s.wantError(err, "cannot delete Deployment/NS/web")
			s.wantMembers("Deployment/NS/web")
		}
	}
}
