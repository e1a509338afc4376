package manifest_test

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestNamespaceIsDeclaredThenOptionThenContextThenDefault(t *testing.T) {
	for _, c := range []struct{ name, option, context, want string }{
		{"option", "NS", "kube-public", "NS"},
		{"context", "", "NS", "NS"},
		{"default", "", "", "default"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSite(t)
			s.useContext(c.context)
			s.options.Namespace = s.expand(c.option)
			s.want(s.apply(configMap("NS", ""), configMapIn("kube-system", "NS")),
				"created ConfigMap/"+c.want+"/NS", "created ConfigMap/kube-system/NS")
			s.wantExists("/api/v1/namespaces/"+cmp.Or(c.option, "default")+"/configmaps/ensure-set-NS", true)
		})
	}
}

func TestFaultsThatNeedAClusterComeBeforeAnyWrite(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("kept", ""), deployment("", ""))
	s.tap.Requests()
	for document, want := range map[string]string{
		"{apiVersion: v1, kind: ConfigMpa, metadata: {name: kept}}":      "did you mean ConfigMap?",
		"{apiVersion: apps/v2, kind: Deployment, metadata: {name: web}}": "no kind Deployment in apps/v2",
		configMapIn("NS", "new"):                                           "ConfigMap/NS/new is declared twice",
		configMap("ensure-set-NS", ""):                                     "the set's own record",
		configMap("ensure-set-b, labels: {ensure-suite/record-of: b}", ""): "the record of a set",
		deployment("replicaz: 2,", ""):                                     "spec.replicaz",
		deployment("replicas: two,", ""):                                   "spec.replicas",
	} {
		s.applyFails(configMap("new", "")+"\n---\n"+document, "app.yaml:3 (document 2)", want)
		s.wantNoWrites()
	}
}

func TestMissingNamespaceIsNamed(t *testing.T) {
	s := newSite(t)
	_, err := s.cluster.Plan(t.Context(), s.set(configMapIn("NS-absent", "a")))
	s.wantError(err, `namespaces "NS-absent" not found`, "add the Namespace")
	s.options.Namespace = s.name + "-absent"
	s.applyFails(configMapIn("NS", "a"), `namespace is "NS-absent", which does not exist`)
	s.wantNoWrites()
}

func TestTentativeCheckExpectsEarlierStepsToBringWhatIsMissing(t *testing.T) {
	s := newSite(t)
	s.options.Namespace = s.name + "-absent"
	report, err := s.cluster.Perform(t.Context(), manifest.Request{Set: s.set(configMap("a", ""), widget("")), Check: true, Tentative: true})
	s.must(err)
	s.want(report, "created ConfigMap/NS-absent/a", "created Widget.NS.example.com/NS-absent/one")
	s.wantList("warnings", report.Warnings,
		"the kind Widget.NS.example.com does not exist; an earlier step has to create it",
		"the namespace NS-absent does not exist; an earlier step has to create it")
	s.wantNoWrites()
}

// It runs alone, because no Namespace can be deleted while an API is down.
func TestUnavailableAPIIsNeverGoneAndStopsNoOtherGroup(t *testing.T) {
	s := newSerialSite(t)
	s.apply(configMap("a", ""))
	const services = "/apis/apiregistration.k8s.io/v1/apiservices"
	s.create(services, `{metadata: {name: v1.NS.example.com}, spec: {group: NS.example.com, version: v1,
		groupPriorityMinimum: 1, versionPriority: 1, insecureSkipTLSVerify: true, service: {namespace: NS, name: absent}}}`)
	defer s.remove(services + "/v1.NS.example.com")
	s.eventually("the API is down", func() bool {
		_, err := s.cluster.Plan(t.Context(), s.set(widget("")))
		return err != nil && strings.Contains(err.Error(), "unavailable")
	})
	s.want(s.apply(configMap("a", ""), configMap("b", "")), "created ConfigMap/NS/b")

	report, err := s.tryApply(widget(""), configMap("c", ""))
	s.wantError(err, "Widget.NS.example.com/one", "the API NS.example.com/v1 is unavailable")
	s.want(report, "created ConfigMap/NS/c")
	s.wantExists(configMaps+"/a", true)

	s.edit(recordPath, `{"data": {"members": "[{\"group\": \"NS.example.com\", \"version\": \"v1\", \"kind\": \"Widget\", \"name\": \"one\"}]"}}`)
	s.applyFails(configMap("c", ""), "cannot delete Widget.NS.example.com/one", "unavailable")
	s.wantMembers("ConfigMap/NS/c", "Widget.NS.example.com/one")
}

func TestAnotherContextsNamespaceMovesNothing(t *testing.T) {
	s := newSite(t)
	s.options.Namespace = ""
	s.useContext("NS")
	s.apply(configMap("NS", ""))

	for _, other := range []string{"kube-public", ""} {
		s.useContext(other)
		s.tap.Requests()
		s.applyFails(configMap("NS", ""), "app.yaml:1", `deleted from "NS"`, "declare metadata.namespace")
		s.wantNoWrites()
	}
	s.want(s.apply(configMapIn("default", "NS")), "created ConfigMap/default/NS", "deleted ConfigMap/NS/NS")
}

func (s *site) useContext(namespace string) {
	s.Helper()
	kubeconfig := testlab.KubeconfigText(s.tap.URL, s.tap.CA, testlab.KubeAdmin, s.expand(namespace))
	var err error
	s.cluster, err = manifest.Connect(manifest.Connection{Kubeconfig: testlab.New(s.T).Write("kubeconfig", kubeconfig)})
	s.must(err)
}

func TestPlanFindsATypoBeforeTheNamespaceExists(t *testing.T) {
	s := newSite(t)
	s.options.Namespace = s.name + "-new"
	for _, document := range []string{deployment("replicaz: 2,", ""), "{apiVersion: v1, kind: ConfigMpa, metadata: {name: a}}"} {
		if _, err := s.cluster.Plan(t.Context(), s.set(namespace("NS-new"), document)); !errors.Is(err, manifest.ErrMalformed) {
			t.Errorf("got %v for %s", err, document)
		}
	}
	s.wantNoWrites()
}

func TestHooksForOtherEventsAreSkipped(t *testing.T) {
	s := newSite(t)
	hook := func(name, annotation string) string { return configMap(name+", annotations: {"+annotation+"}", "") }
	report := s.apply(hook("a", "helm.sh/hook: pre-delete"), hook("b", "helm.sh/hook: test"), hook("c", "helm.sh/hook: 'post-rollback, post-upgrade'"),
		hook("d", "argocd.argoproj.io/hook: PostDelete"), hook("e", "argocd.argoproj.io/hook: PreSync"))
	s.want(report, "created ConfigMap/NS/c", "created ConfigMap/NS/e")
	s.wantWarning(report, "ConfigMap/a is skipped: it is a hook for pre-delete")
	s.applyFails(hook("b", "helm.sh/hook: test"), "no objects")
}
