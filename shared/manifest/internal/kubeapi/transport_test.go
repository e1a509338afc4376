package kubeapi

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

// silentServer answers no request.
type silentServer struct{}

func (silentServer) RoundTrip(request *http.Request) (*http.Response, error) {
	<-request.Context().Done()
	return nil, request.Context().Err()
}

func TestSilentServerIsLeftAtTheTimeout(t *testing.T) {
	for _, c := range []struct {
		timeout, want time.Duration
		hasAnswered   bool
	}{
		{timeout: 2 * time.Second, want: 2 * time.Second},
		{timeout: 30 * time.Second, want: 30 * time.Second},
		{timeout: time.Millisecond, want: time.Second},
		{timeout: 2 * time.Second, want: 5 * time.Second, hasAnswered: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, started := WithRetries(t.Context(), c.timeout), time.Now()
			ctx.Value(budgetKey{}).(*budget).answered.Store(c.hasAnswered)
			request := httptest.NewRequestWithContext(ctx, http.MethodGet, "/api", nil)
			_, err := transport{silentServer{}}.RoundTrip(request) //nolint:bodyclose // there is no answer
			if took := time.Since(started); took != c.want || !errors.Is(err, ErrUnreachable) {
				t.Errorf("%+v: gave up after %s with %v", c, took, err)
			}
		})
	}
}
