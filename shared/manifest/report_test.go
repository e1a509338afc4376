package manifest_test

import (
	"strings"
	"testing"
)

func TestReportShowsPathsAndOnRequestValuesOtherThanASecrets(t *testing.T) {
	s := newSite(t)
	s.apply(secret("stringData: {password: old-one}"), configMap("a", "key: old, gone: x"))
	changed := []string{secret("stringData: {password: new-one}"), configMap("a", "key: a&b")}
	s.want(s.plan(changed...), "updated ConfigMap/NS/a", "data.gone", "data.key", "updated Secret/NS/login", "data.password")
	s.options.ShowValues = true
	s.want(s.plan(changed...), "updated ConfigMap/NS/a", `data.gone: "x" -> (absent)`, `data.key: "old" -> "a&b"`,
		"updated Secret/NS/login", "data.password: (hidden) -> (hidden)")
}

func TestErrorsHoldNoValues(t *testing.T) {
	s := newSite(t)
	crd := widgetCRD(sized + `, token: {type: string, pattern: "^x"}, mode: {type: string, enum: [fast]}`)
	s.apply(crd, job("", "migrate:1"))
	for document, path := range map[string]string{
		widget("token: hunter2"):                           "spec.token",
		widget("mode: hunter2"):                            "spec.mode",
		widget("size: hunter2"):                            "spec.size",
		widget("token: 987654"):                            "spec.token",
		widget("token: {nested: hunter2}"):                 "spec.token",
		widget("size: [hunter2]"):                          "spec.size",
		job("", "hunter2"):                                 "spec.template",
		secret("stringdata: {password: hunter2}"):          "stringdata",
		secret("immutable: hunter2"):                       "immutable",
		deployment("", "env: [{name: A, value: 987654}],"): "env",
	} {
		message := s.applyFails(crd+"\n---\n"+document, path)
		if strings.Contains(message, "hunter2") || strings.Contains(message, "987654") {
			t.Errorf("the error holds the value: %s", message)
		}
	}

	s.options.ShowValues = true
	s.applyFails(crd+"\n---\n"+widget("mode: slow"), `Unsupported value: "slow"`)
	if message := s.applyFails(secret("immutable: hunter2"), "immutable"); strings.Contains(message, "hunter2") {
		t.Errorf("the error holds a Secret's value: %s", message)
	}
}

func TestServerWarningsAreReported(t *testing.T) {
	s := newSite(t)
	s.wantWarning(s.apply("{apiVersion: v1, kind: Endpoints, metadata: {name: old}}"), "Endpoints/NS/old: v1 Endpoints is deprecated")
}
