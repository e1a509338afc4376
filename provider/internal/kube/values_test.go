package kube_test

import (
	"strings"
	"testing"
)

func TestShowValuesStoresNothingOfAWriteOnlyManifest(t *testing.T) {
	m := newModule(t)
	for _, value := range []string{"hunter1", "hunter2"} {
		m.resource("show_values = true\ncontent_wo = " + heredoc(configMap("a", "key: "+value)))
		m.want(m.Plan("-out=saved"), 2, "ConfigMap/NS/a")
		saved := m.MustRun(m.Program, "show", "-json", "saved").Stdout
		m.Apply()
		if strings.Contains(m.Read("terraform.tfstate"), "hunter") || strings.Contains(saved, "data.key: ") {
			t.Error("a value is in the state, or among the saved plan's changes")
		}
	}
}

func TestANewNamespaceMovesTheSet(t *testing.T) {
	m := newModule(t)
	m.kube.Create(t, "/api/v1/namespaces", m.expand("metadata: {name: NS-new}"))
	m.resource("content = " + heredoc(configMap("a, namespace: NS", ""), configMap("b", "")))
	m.Apply()
	uid := m.uidOfA()
	m.Write("main.tf", strings.Replace(m.Read("main.tf"), m.expand(`namespace = "NS"`), m.expand(`namespace = "NS-new"`), 1))
	m.want(m.Apply(), 0, "0 added, 1 changed, 0 destroyed")
	m.wantGone(configMaps + "b")
	m.wantGone(configMaps + "ensure-set-app")
	if m.uidOfA() != uid || m.get("/api/v1/namespaces/NS-new/configmaps/b") == nil {
		t.Error("want the object with a namespace left in place, and the other in the new one")
	}
}
