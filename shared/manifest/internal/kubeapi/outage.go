package kubeapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// An outage is a failure that says nothing about the request. It hides its cause
// from client-go, which would otherwise add retries of its own, past the deadline.
type outage struct {
	text       string
	retryAfter time.Duration
	// ofGroup means that the server is up, and says that one of its APIs is not.
	ofGroup bool
	// lasting means that trying again is no use.
	lasting bool
}

var errSilent = &outage{text: "the server did not answer"}

func (o *outage) Error() string { return o.text }

func (o *outage) Is(target error) bool { return target == ErrUnreachable && !o.ofGroup }

// IsGroupDown reports whether the server is up, and the API that was asked is not.
func IsGroupDown(err error) bool {
	failed, ok := errors.AsType[*outage](err)
	return ok && failed.ofGroup
}

// asOutage returns err as it is if it is no fault of the network, but one of certificates, say.
func asOutage(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return &outage{text: err.Error(), lasting: lookup.IsNotFound}
	}
	if utilnet.IsProbableEOF(err) || utilnet.IsHTTP2ConnectionLost(err) || errors.Is(err, io.ErrUnexpectedEOF) || strings.Contains(err.Error(), "stream error") {
		return &outage{text: "the connection was lost"}
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok && operation.Op != "remote error" || utilnet.IsTimeout(err) {
		return &outage{text: err.Error()}
	}
	return err
}

// A foreignAnswer is one that is not in the API's format, and so says nothing about any object.
type foreignAnswer struct{ code int }

func (a foreignAnswer) Error() string {
	return fmt.Sprintf("the answer, %d %s, is not in the format of the Kubernetes API; a proxy or gateway may have given it", a.code, http.StatusText(a.code))
}

// IsMissingPath reports a 404 in any format. The server gives one in plain text for a group that it does not have.
func IsMissingPath(err error) bool {
	answer, ok := errors.AsType[foreignAnswer](err)
	return ok && answer.code == http.StatusNotFound || apierrors.IsNotFound(err)
}

// checkAnswer returns nil for an answer that is the server's verdict on the request.
func checkAnswer(request *http.Request, response *http.Response, body []byte) error {
	code := response.StatusCode
	if code < http.StatusMultipleChoices && strings.HasPrefix(response.Header.Get("Content-Type"), "text/") {
		return foreignAnswer{code}
	}
	if code < http.StatusBadRequest {
		return nil
	}
	var status metav1.Status
	isStatus := json.Unmarshal(body, &status) == nil && status.Kind == "Status" ||
		strings.Contains(response.Header.Get("Content-Type"), "vnd.kubernetes.protobuf")
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	response.Header.Del("Retry-After") // client-go would obey it ten times over.

	switch {
	case code == http.StatusNotFound && !isStatus:
		return foreignAnswer{code}
	case IsDenied(errors.New(status.Message)): // A webhook chooses its own code.
		return nil
	case code == http.StatusTooManyRequests, code > http.StatusNotImplemented,
		code == http.StatusInternalServerError && (!isStatus || isStorageFault(status)):
		return &outage{
			text:       strings.TrimSpace(fmt.Sprintf("the answer was %d %s %s", code, http.StatusText(code), status.Message)),
			retryAfter: time.Duration(seconds) * time.Second,
			// Only the server itself gives an Audit-Id, and only its aggregator a bare 503.
			ofGroup: code == http.StatusServiceUnavailable && !isStatus && seconds == 0 &&
				response.Header.Get("Audit-Id") != "" && strings.Contains(request.URL.Path, "/apis/"),
		}
	}
	return nil
}

// isStorageFault tells the 500 of a struggling etcd from that of a misspelt field.
func isStorageFault(status metav1.Status) bool {
	return status.Reason == metav1.StatusReasonServerTimeout ||
		strings.Contains(status.Message, "etcdserver: ") && !strings.Contains(status.Message, "too large") ||
		strings.Contains(status.Message, "rpc error: code = Unavailable")
}
