package manifest_test

import (
	"errors"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

func (s *site) delete() manifest.Report {
	s.Helper()
	s.tap.Requests()
	planned, err := s.cluster.Perform(s.Context(), manifest.Request{Set: s.options, Delete: true, Check: true})
	s.must(err)
	s.wantNoWrites()
	report, err := s.cluster.Delete(s.Context(), s.options)
	s.must(err)
	if planned.Diff() != report.Diff() {
		s.Errorf("the plan has\n%sand the delete\n%s", planned.Diff(), report.Diff())
	}
	return report
}

func (s *site) wantMembers(want ...string) {
	s.Helper()
	members, err := s.cluster.Members(s.Context(), s.options.SetID)
	s.must(err)
	var got []string
	for _, id := range members {
		got = append(got, id.String())
	}
	s.wantList("members", got, want...)
}

func TestPruneTakesOnlyWhatStillCarriesTheMarker(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("kept", ""), configMap("left", ""), configMap("released", ""), configMap("gone", ""))
	s.edit(configMaps+"/released", `{"metadata": {"labels": {"ensure-suite/set": null}}}`)
	s.remove(configMaps + "/gone")
	s.create(configMaps, configMap("copy, labels: {ensure-suite/set: NS, ensure-suite/set-namespace: NS}", ""))

	report := s.apply(configMap("kept", ""))
	s.want(report, "deleted ConfigMap/NS/left")
	s.wantWarning(report, "ConfigMap/NS/released no longer carries the marker")
	s.wantExists(configMaps+"/left", false)
	s.wantExists(configMaps+"/released", true)
	s.wantExists(configMaps+"/copy", true)
	s.wantMembers("ConfigMap/NS/kept")
}

func TestPruneKeepsWhatHoldsWantedObjects(t *testing.T) {
	s := newSite(t)
	s.apply(namespace("NS"), namespace("NS-b"), widgetCRD(sized), widget(""), configMapIn("NS-b", "a"))
	report := s.apply(widget(""), configMapIn("NS-b", "a"))
	s.want(report)
	s.wantWarning(report, "Namespace/NS-b has left the manifest, but deleting it would delete ConfigMap/NS-b/a")
	s.wantWarning(report, "CustomResourceDefinition/widgets.NS.example.com has left")
	s.wantField("/api/v1/namespaces/NS-b", "metadata.labels", "map[kubernetes.io/metadata.name:NS-b]")
	s.wantMembers("ConfigMap/NS-b/a", "Widget.NS.example.com/NS/one")
}

func TestEmptySetIsNotAWayToDelete(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", ""))
	_, err := s.cluster.Apply(t.Context(), s.options)
	s.wantError(err, "no objects")
	s.wantExists(configMaps+"/a", true)
}

func TestAnotherSetsObjectNeedsTakeover(t *testing.T) {
	for _, other := range []manifest.SetID{{Name: "other", Namespace: "NS"}, {Name: "NS", Namespace: "default"}} {
		t.Run(other.String(), func(t *testing.T) {
			s := newSite(t)
			shared := configMapIn("NS", "shared")
			s.apply(shared)
			first := s.options

			s.options.SetID = manifest.SetID{Name: s.expand(other.Name), Namespace: s.expand(other.Namespace)}
			s.tap.Requests()
			s.applyFails(shared, "belongs to the set NS/NS", "takeover")
			s.wantNoWrites()
			s.options.Takeover = true
			if !s.apply(shared).Changed() {
				t.Error("the takeover is not reported")
			}

			s.options = first
			s.want(s.delete())
			s.wantExists(configMaps+"/shared", true)
		})
	}
}

func TestRenameMovesMembersWithoutDeletingThem(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("kept", ""), configMap("left", ""))
	s.options.RenamedFrom, s.options.Name = new(s.options.SetID), "renamed"
	s.options.CreateOnly = true
	s.applyFails(configMap("kept", ""), "create_only changes no object")
	s.options.CreateOnly = false
	s.want(s.apply(configMap("kept", "")), "updated ConfigMap/NS/kept", `metadata.labels["ensure-suite/set"]`, "deleted ConfigMap/NS/left")
	s.wantMembers("ConfigMap/NS/kept")
	s.wantExists(recordPath, false)
}

func TestDeleteAwaitsCustomResourcesFirstAndNamespacesLast(t *testing.T) {
	s := newSite(t)
	s.apply(namespace("NS"), deployment("", ""), widgetCRD(sized), widget(""))
	s.edit(widgets+"/one", `{"metadata": {"finalizers": ["example.com/cleanup"]}}`)

	s.options.Cascade = true
	impatient := s.options
	impatient.Timeout = 500 * time.Millisecond
	_, err := s.cluster.Delete(t.Context(), impatient)
	s.wantError(err, "Widget.NS.example.com/NS/one", "timed out after 500ms", "example.com/cleanup")
	s.wantField(widgets+"/one", "metadata.finalizers", "[example.com/cleanup]")
	s.wantExists(deployments+"/web", true)

	s.whenWaiting("Widget", func() { s.edit(widgets+"/one", `{"metadata": {"finalizers": null}}`) })
	s.want(s.delete(), "deleted Widget.NS.example.com/NS/one", "deleted CustomResourceDefinition/widgets.NS.example.com",
		"deleted Deployment/NS/web", "deleted Namespace/NS")
	s.wantExists("/api/v1/namespaces/NS", false)
	s.want(s.delete())
}

func TestDeleteRemovesTheRecordAndSparesKubernetesOwnNamespaces(t *testing.T) {
	s := newSite(t)
	s.apply(namespace("kube-public"), configMap("a", ""))
	s.want(s.delete(), "deleted ConfigMap/NS/a")
	s.wantField("/api/v1/namespaces/kube-public", "metadata.labels", "map[kubernetes.io/metadata.name:kube-public]")
	if _, err := s.cluster.Members(t.Context(), s.options.SetID); !errors.Is(err, manifest.ErrNoSet) {
		t.Errorf("Members gave %v, want ErrNoSet", err)
	}
}

func TestDeleteWithoutTheRecordGoesByTheManifest(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", ""))
	s.create(configMaps, configMap("theirs", ""))
	s.remove(recordPath)
	s.options = s.set(configMap("a", ""), configMap("theirs", ""), widget(""))
	s.want(s.delete(), "deleted ConfigMap/NS/a")
}

func TestDeleteKeepsWhatHoldsAnotherSet(t *testing.T) {
	s := newSite(t)
	base := s.options
	s.apply(namespace("NS-member"), namespace("NS-record"), namespace("NS-emptied"), widgetCRD(sized))
	s.options.SetID = manifest.SetID{Name: "app", Namespace: s.expand("NS-record")}
	s.apply(configMapIn("NS-member", "a"), configMapIn("NS-emptied", "a"),
		"{apiVersion: NS.example.com/v1, kind: Widget, metadata: {name: one, namespace: NS}}")
	s.remove("/api/v1/namespaces/NS-emptied/configmaps/a")

	s.options = base
	report := s.delete()
	s.want(report, "deleted Namespace/NS-emptied")
	s.wantWarning(report, "Namespace/NS-member would delete ConfigMap/NS-member/a of the set NS-record/app")
	s.wantWarning(report, "Namespace/NS-record would delete the record of the set NS-record/app")
	s.wantExists(widgets+"/one", true)
	s.wantField("/api/v1/namespaces/NS-member", "metadata.labels", "map[kubernetes.io/metadata.name:NS-member]")
}
