package manifest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

const (
	volume      = `{apiVersion: v1, kind: PersistentVolume, metadata: {name: NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: test, volumeHandle: a}}}`
	volumeClaim = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
)

func TestAKeepMarkCountsWhenItIsAddedByHand(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", ""), configMap("b", ""))
	s.edit(configMaps+"/a", `{"metadata": {"annotations": {"ensure-suite/keep": "true"}}}`)
	s.edit(configMaps+"/b", `{"metadata": {"annotations": {"argocd.argoproj.io/sync-options": "Delete=confirm"}}}`)
	s.delete()
	s.wantExists(configMaps+"/a", true)
	s.wantExists(configMaps+"/b", true)
}

func TestCascadeSparesKubernetesOwnNamespacesAndWantedObjects(t *testing.T) {
	s := newSite(t)
	s.options.Cascade = true
	s.apply(namespace("kube-node-lease"), namespace("NS-b"), configMapIn("NS-b", "a"))
	s.want(s.apply(configMapIn("NS-b", "a")))
	s.wantField("/api/v1/namespaces/kube-node-lease", "status.phase", "Active")
	s.wantField("/api/v1/namespaces/NS-b", "status.phase", "Active")
}

func TestWhatHoldsDataIsNotPrunedByAnotherSetsManifest(t *testing.T) {
	for kind, document := range map[string]string{"CustomResourceDefinition": widgetCRD(sized), "PersistentVolume": volume, "PersistentVolumeClaim": volumeClaim} {
		t.Run(kind, func(t *testing.T) {
			s := newSite(t)
			s.apply(document)
			s.tap.Requests()
			s.applyFails(configMap("a", ""), "keeps none of the members", kind+"/")
			s.wantNoWrites()
		})
	}
}

func TestDefinitionsAndVolumesAreNeverRecreated(t *testing.T) {
	for name, c := range map[string][3]string{
		"definition": {widgetCRD(sized), "Namespaced", "Cluster"},
		"volume":     {volume, "volumeHandle: a", "volumeHandle: b"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.options.Recreate = true
			s.apply(c[0])
			s.tap.Requests()
			s.applyFails(strings.Replace(c[0], c[1], c[2], 1), "would lose data")
			s.wantNoWrites()
		})
	}
}

func TestADefinitionWhoseObjectsCannotBeListedStays(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", ""), widgetCRD(sized))
	s.forbid("/widgets")
	s.wantWarning(s.apply(configMap("a", "")), "CustomResourceDefinition/widgets.NS.example.com")
	s.wantExists("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.NS.example.com", true)
}

func TestAControllerIsKnownByItsStatusOrItsName(t *testing.T) {
	for _, manager := range []string{"cainjector", "reporter"} {
		t.Run(manager, func(t *testing.T) {
			s := newSite(t)
			s.apply(deployment("minReadySeconds: 1,", ""))
			s.edit(deployments+"/web?fieldManager="+manager, `{"spec": {"minReadySeconds": 9}}`)
			s.edit(deployments+"/web/status?fieldManager=reporter", `{"status": {"replicas": 1}}`)
			s.wantWarning(s.apply(deployment("", "")), fmt.Sprintf("because %s manages it", manager))
			s.wantField(deployments+"/web", "spec.minReadySeconds", "9")
		})
	}
}

// forbid has the server refuse each request whose path has this ending.
func (s *site) forbid(ending string) {
	s.tap.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if strings.HasSuffix(r.URL.Path, ending) {
			status(http.StatusForbidden, "Forbidden", "forbidden")(w)
			return
		}
		server.ServeHTTP(w, r)
	})
}
