package manifest_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestMarkedObjectsAreKept(t *testing.T) {
	s := newSite(t)
	documents := []string{configMap("unmarked, annotations: {ensure-suite/keep: 'false'}", ""), configMap("wanted", "")}
	for i, mark := range []string{
		"annotations: {ensure-suite/keep: 'true'}", "annotations: {helm.sh/resource-policy: keep}",
		"labels: {kustomize.toolkit.fluxcd.io/prune: disabled}", "annotations: {argocd.argoproj.io/sync-options: 'Validate=false,Prune=false'}",
		"annotations: {kapp.k14s.io/delete-strategy: orphan}",
	} {
		documents = append(documents, configMap(fmt.Sprintf("m%d, %s", i, mark), ""))
	}
	s.apply(documents...)
	report := s.apply(configMap("wanted", ""))
	s.want(report, "kept ConfigMap/NS/m0", "it is marked ensure-suite/keep: true", "kept ConfigMap/NS/m1", "it is marked helm.sh/resource-policy: keep",
		"kept ConfigMap/NS/m2", "it is marked kustomize.toolkit.fluxcd.io/prune: disabled",
		"kept ConfigMap/NS/m3", "it is marked argocd.argoproj.io/sync-options: Prune=false",
		"kept ConfigMap/NS/m4", "it is marked kapp.k14s.io/delete-strategy: orphan", "deleted ConfigMap/NS/unmarked")
	s.wantList("warnings", report.Warnings)
	s.wantField(configMaps+"/m0", "metadata.annotations", "map[ensure-suite/keep:true]")
	s.wantField(configMaps+"/m0", "metadata.labels", "<nil>")
	s.wantMembers("ConfigMap/NS/wanted")
}

func TestWhatHoldsAMarkedObjectStaysEvenUnderCascade(t *testing.T) {
	s := newSite(t)
	s.options.Cascade = true
	s.apply(namespace("NS-member"), namespace("NS-stranger"), configMapIn("NS-member, annotations: {ensure-suite/keep: 'true'}", "a"))
	s.create("/api/v1/namespaces/NS-stranger/configmaps", configMap("b, annotations: {helm.sh/resource-policy: keep}", ""))
	report := s.delete()
	s.wantWarning(report, "deleting Namespace/NS-member would delete ConfigMap/NS-member/a, which is kept")
	s.wantWarning(report, "would delete ConfigMap/NS-stranger/b, which is marked helm.sh/resource-policy: keep")
	s.wantField("/api/v1/namespaces/NS-member", "status.phase", "Active")
	s.wantField("/api/v1/namespaces/NS-stranger", "status.phase", "Active")
}

func TestWithoutPruneMembersStayInTheSet(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", ""), configMap("b", ""))
	s.options.Prune = new(false)
	s.want(s.apply(configMap("a", "")))
	s.options.RenamedFrom, s.options.Name = new(s.options.SetID), "renamed"
	s.apply(configMap("a", ""))
	s.wantMembers("ConfigMap/NS/a", "ConfigMap/NS/b")
	s.options.Prune, s.options.RenamedFrom = nil, nil
	s.want(s.apply(configMap("a", "")), "deleted ConfigMap/NS/b")
}

func TestDefinitionWithObjectsOfOthersNeedsCascade(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", ""), widgetCRD(sized), widget(""))
	s.create(widgets, strings.Replace(widget(""), "name: one", "name: theirs", 1))
	report := s.apply(configMap("a", ""))
	s.want(report, "deleted Widget.NS.example.com/NS/one")
	s.wantWarning(report, "would delete 1 of its objects that are not the set's, such as Widget.NS.example.com/NS/theirs (set cascade")
	s.wantExists(widgets+"/theirs", true)

	s.apply(configMap("a", ""), widgetCRD(sized))
	s.options.Cascade = true
	s.want(s.apply(configMap("a", "")), "deleted CustomResourceDefinition/widgets.NS.example.com", "takes along 1 Widget.NS.example.com")
}

func TestAdoptedNamespaceNeedsCascade(t *testing.T) {
	s := newSite(t)
	s.kubectl(namespace("NS-applied"), "apply", "--server-side")
	s.create("/api/v1/namespaces", namespace("NS-created"))
	documents := []string{namespace("NS-applied"), namespace("NS-created"), namespace("NS-ours"), configMapIn("NS-ours", "member")}
	s.apply(documents...)
	s.create("/api/v1/namespaces/NS-ours/secrets", secret("type: Opaque"))
	s.create("/api/v1/namespaces/NS-created/secrets", secret("type: Opaque"))
	report := s.delete()
	s.want(report, "deleted ConfigMap/NS-ours/member", "deleted Namespace/NS-ours", "takes along 1 Secret")
	s.wantWarning(report, "Namespace/NS-applied was there before the set (set cascade")
	s.wantExists("/api/v1/namespaces/NS-created/secrets/login", true)

	s.apply(namespace("NS-created"))
	s.remove(recordPath) // The object still shows who made it.
	s.apply(namespace("NS-created"))
	s.wantWarning(s.plan(configMap("a", "")), "Namespace/NS-created was there before the set")
	s.options.Cascade = true
	s.want(s.delete(), "deleted Namespace/NS-created", "takes along 1 Secret")
}

func TestManifestOfAnotherSetNeedsTakeover(t *testing.T) {
	s := newSite(t)
	s.apply(namespace("NS-production"), configMapIn("NS-production", "a"))
	staging := []string{namespace("NS-staging"), configMapIn("NS-staging", "a")}
	s.tap.Requests()
	_, err := s.tryApply(staging...)
	s.wantError(err, "keeps none of the members of the set NS/NS, and would delete Namespace/NS-production", "takeover")
	s.wantNoWrites()
	s.options.Takeover = true
	s.want(s.plan(staging...), "created Namespace/NS-staging", "created ConfigMap/NS-staging/a", "deleted ConfigMap/NS-production/a", "deleted Namespace/NS-production")
}

func TestDependentsOfACustomResourceAreCounted(t *testing.T) {
	s := newSite(t)
	s.apply(widgetCRD(sized), widget(""))
	owner := fmt.Sprintf("ownerReferences: [{apiVersion: NS.example.com/v1, kind: Widget, name: one, uid: %s}]", s.get(widgets+"/one", "metadata", "uid"))
	s.create(configMaps, configMap("made, "+owner, ""))
	s.want(s.plan(widgetCRD(sized)), "deleted Widget.NS.example.com/NS/one", "takes along 1 ConfigMap")
}

func TestVolumeOfAClaimIsCounted(t *testing.T) {
	s := newSite(t)
	const access = "accessModes: [ReadWriteOnce]"
	s.create("/api/v1/persistentvolumes", "{metadata: {name: NS}, spec: {"+access+", capacity: {storage: 1Gi}, csi: {driver: test, volumeHandle: a}, persistentVolumeReclaimPolicy: Delete}}")
	s.apply(configMap("a", ""), "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {"+access+", volumeName: NS, resources: {requests: {storage: 1Gi}}}}")
	s.want(s.plan(configMap("a", "")), "deleted PersistentVolumeClaim/NS/data", "takes along 1 PersistentVolume")
}
