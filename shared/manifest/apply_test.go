package manifest_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestNamespaceComesBeforeWhatItHolds(t *testing.T) {
	s := newSite(t)
	s.options.Namespace = s.name + "-new" // The record goes into it too.
	documents := []string{"{apiVersion: v1, kind: ServiceAccount, metadata: {name: app}}", configMap("a", ""), namespace("NS-new")}
	s.want(s.apply(documents...), "created Namespace/NS-new", "created ServiceAccount/NS-new/app", "created ConfigMap/NS-new/a")
	s.wantExists("/api/v1/namespaces/NS-new/serviceaccounts/app", true)
	s.wantSettled(documents...)
}

func TestNameOnlyNamespacesAreAllCreatedAndThenUnchanged(t *testing.T) {
	s := newSite(t)
	s.want(s.apply(namespace("NS-a"), namespace("NS-b")), "created Namespace/NS-a", "created Namespace/NS-b")
	s.wantExists("/api/v1/namespaces/NS-a", true)
	s.wantExists("/api/v1/namespaces/NS-b", true)
	s.wantSettled(namespace("NS-a"), namespace("NS-b"))
}

func TestCustomResourceBeforeItsDefinition(t *testing.T) {
	s := newSite(t)
	documents := []string{widget("size: 1"), widgetCRD(sized)}
	s.want(s.apply(documents...), "created CustomResourceDefinition/widgets.NS.example.com", "created Widget.NS.example.com/NS/one")
	s.wantField(widgets+"/one", "spec.size", "1")
	s.wantSettled(documents...)
}

func TestFieldArrivesWithTheUpgradeOfItsDefinition(t *testing.T) {
	s := newSite(t)
	s.apply(widget("size: 1"), widgetCRD(sized))
	s.applyFails(widget("colour: red")+"\n---\n"+widgetCRD(sized), "app.yaml:1 (document 1)", "spec.colour")

	upgraded := []string{widget("size: 1, colour: red"), widgetCRD(sized + ", colour: {type: string}")}
	planned := s.plan(upgraded...)
	s.wantWarning(planned, "Widget.NS.example.com/NS/one cannot be compared yet")
	report, err := s.tryApply(upgraded...)
	s.must(err)
	if planned.Summary().Changed != 2 || report.Summary().Changed != 2 {
		t.Errorf("want two updates; the plan has\n%sand the apply\n%s", planned.Diff(), report.Diff())
	}
	s.wantField(widgets+"/one", "spec.colour", "red")
}

func TestCustomResourceMovesToANewVersion(t *testing.T) {
	s := newSite(t)
	s.apply(widgetCRD(sized), widget("size: 1"))
	uid := s.get(widgets+"/one", "metadata", "uid")
	second := "    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}\n"
	documents := []string{
		strings.Replace(widgetCRD(sized), "status:", second+"status:", 1),
		strings.Replace(widget("size: 2"), "/v1", "/v2", 1),
	}
	_, err := s.tryApply(documents...)
	s.must(err)
	s.wantField(widgets+"/one", "spec.size", "2")
	s.wantField(widgets+"/one", "metadata.uid", fmt.Sprint(uid))
	s.wantSettled(documents...)
}

func TestWhatTheServerNormalisesIsUnchanged(t *testing.T) {
	for name, document := range map[string]string{
		"quantities": deployment("", "resources: {limits: {cpu: 1000m, memory: 1.5Gi}, requests: {cpu: 0.15}},"),
		"stringData": secret("stringData: {password: hunter2}"),
		"aggregated rules": `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: NS}, rules: [],
			aggregationRule: {clusterRoleSelectors: [{matchLabels: {kubernetes.io/bootstrapping: rbac-defaults}}]}}`,
		"no subjects": `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: none}, subjects: [],
			roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}}`,
		"namespace on a cluster-scoped kind": `{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: NS, namespace: other}, value: 1}`,
		"exported object": `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, uid: 6f1c0d3e, resourceVersion: "7",
			creationTimestamp: "2020-01-01T00:00:00Z", managedFields: [{manager: old}], labels: {ensure-suite/set: old},
			annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}"}}}`,
		"null maps": `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: null, annotations: null}, data: null}`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			if summary := s.apply(document).Summary(); summary.String() != "unchanged=0 changed=1" {
				t.Errorf("the first apply gave %s", summary)
			}
			if name == "aggregated rules" {
				s.eventually("rules are filled in", func() bool { return s.get("/apis/rbac.authorization.k8s.io/v1/clusterroles/NS", "rules") != nil })
			}
			s.wantSettled(document)
		})
	}
}

func TestKeyThatLeavesStringDataIsRemoved(t *testing.T) {
	s := newSite(t)
	s.apply(secret("stringData: {a: one, b: two}"))
	s.want(s.apply(secret("stringData: {a: one}")), "updated Secret/NS/login", "data.b")
	s.wantField(secrets+"/login", "data", "map[a:b25l]")
}

func TestHandEditOfADeclaredFieldIsRepaired(t *testing.T) {
	s := newSite(t)
	documents := []string{configMap("a", "app.conf: one"), deployment("", "")}
	s.apply(documents...)
	s.edit(configMaps+"/a", `{"data": {"added": "by hand"}}`)
	s.want(s.apply(documents...))

	s.edit(configMaps+"/a", `{"data": {"app.conf": null}}`)
	s.edit(deployments+"/web", `{"spec": {"template": {"spec": {"containers": [{"name": "web", "image": "web:2"}]}}}}`)
	s.want(s.apply(documents...),
		"updated ConfigMap/NS/a", `data["app.conf"]`,
		"updated Deployment/NS/web", "spec.template.spec.containers[name=web].image")
	s.wantField(configMaps+"/a", "data", "map[added:by hand app.conf:one]")

	s.remove(configMaps + "/a")
	s.want(s.apply(documents...), "created ConfigMap/NS/a")
}

func TestDriftIsToldFromAChangeOfTheManifest(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("edited", "key: a"), configMap("gone", ""), configMap("redeclared", "key: a"), configMap("left", ""))
	s.edit(configMaps+"/edited", `{"data": {"key": "b"}}`)
	s.remove(configMaps + "/gone")
	var drifted []string
	for _, result := range s.apply(configMap("edited", "key: a"), configMap("gone", ""), configMap("redeclared", "key: b"), configMap("new", "")).Results {
		if result.Drifted {
			drifted = append(drifted, result.Name)
		}
	}
	s.wantList("drifted", drifted, "edited", "gone")
}

func TestFinalizerAloneIsAChange(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", ""))
	s.want(s.apply(configMap("a, finalizers: [example.com/hold]", "")), "updated ConfigMap/NS/a", "metadata.finalizers")
}

func TestUnforcedConflictNamesFieldAndManager(t *testing.T) {
	s := newSite(t)
	s.options.ForceConflicts = new(false)
	s.apply(configMap("a", "key: one"))
	s.want(s.apply(configMap("a", "key: two")), "updated ConfigMap/NS/a", "data.key")
	s.edit(configMaps+"/a", `{"data": {"key": "edited"}}`)
	s.tap.Requests()
	s.applyFails(configMap("a", "key: two")+"\n---\n"+configMap("b", ""), "ConfigMap/NS/a", `"hand"`, ".data.key", "force_conflicts")
	s.wantNoWrites()
}

func TestCreateOnlyLeavesWhatExists(t *testing.T) {
	s := newSite(t)
	s.options.CreateOnly = true
	s.create(configMaps, configMap("theirs", "key: old"))
	s.want(s.apply(configMap("theirs", "key: new"), configMap("ours", "key: one, extra: x")), "created ConfigMap/NS/ours")
	s.want(s.apply(configMap("theirs", "key: new"), configMap("ours", "key: two")))
	s.wantNoWrites()
	s.wantField(configMaps+"/ours", "data.key", "one")

	s.options.CreateOnly, s.options.ForceConflicts = false, new(false)
	_, err := s.tryApply(configMap("ours", "key: two"))
	s.must(err)
	s.wantField(configMaps+"/ours", "data", "map[key:two]")
	s.wantField(configMaps+"/theirs", "data.key", "old")
}

func TestFieldThatLeavesAfterCreateOnlyIsRemoved(t *testing.T) {
	s := newSite(t)
	others := []string{deployment("", ""), job("", "job:1"), "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}"}
	s.options.CreateOnly = true
	s.apply(append(others, configMap("a", "key: one, extra: x"))...)
	s.options.CreateOnly = false
	s.want(s.apply(append(others, configMap("a", "key: one"))...), "updated ConfigMap/NS/a", "data.extra")
}

func TestClientSideApplyLeftoversAreRemoved(t *testing.T) {
	s := newSite(t)
	lab := testlab.New(t)
	lab.UseKube()
	lab.MustRun("kubectl", "apply", "--validate=false", "-n", s.name, "-f", lab.Write("old.yaml", "---\n"+configMap("a", "a: one, b: two")))

	s.options.ForceConflicts = new(false)
	s.want(s.apply(configMap("a", "a: new")), "updated ConfigMap/NS/a", "data.a", "data.b",
		`metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"]`,
		`metadata.labels["ensure-suite/set"]`, `metadata.labels["ensure-suite/set-namespace"]`)
	s.wantField(configMaps+"/a", "data", "map[a:new]")
	s.wantField(configMaps+"/a", "metadata.annotations", "<nil>")
	s.wantSettled(configMap("a", "a: new"))
}

func TestObjectBeingDeletedIsAwaitedAndCreated(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", ""))
	s.edit(configMaps+"/a", `{"metadata": {"finalizers": ["example.com/hold"]}}`)
	s.remove(configMaps + "/a")
	s.whenWaiting("ConfigMap", func() { s.edit(configMaps+"/a", `{"metadata": {"finalizers": null}}`) })
	s.want(s.apply(configMap("a", "")), "created ConfigMap/NS/a")
	s.wantField(configMaps+"/a", "metadata.deletionTimestamp", "<nil>")
}

func TestTerminatingNamespace(t *testing.T) {
	s := newSite(t)
	documents := []string{namespace("NS-old"), configMapIn("NS-old", "a"), configMapIn("NS-old", "b")}
	s.apply(documents...)
	s.edit("/api/v1/namespaces/NS-old", `{"metadata": {"finalizers": ["example.com/hold"]}}`)
	s.remove("/api/v1/namespaces/NS-old")
	s.applyFails(configMapIn("NS-old", "c"), "NS-old", "being terminated")

	s.whenWaiting("Namespace", func() { s.edit("/api/v1/namespaces/NS-old", `{"metadata": {"finalizers": null}}`) })
	s.want(s.apply(documents...), "created Namespace/NS-old", "created ConfigMap/NS-old/a", "created ConfigMap/NS-old/b")
	s.wantExists("/api/v1/namespaces/NS-old/configmaps/a", true)
}

func TestExpiredJobRunsAgainOnlyWhenItChanges(t *testing.T) {
	s := newSite(t)
	s.apply(job("ttlSecondsAfterFinished: 0,", "migrate:1"))
	s.remove(jobs + "/migrate")
	s.options.Wait = true
	s.want(s.apply(job("ttlSecondsAfterFinished: 0,", "migrate:1")))
	s.wantNoWrites()
	s.options.Wait = false
	s.want(s.apply(job("ttlSecondsAfterFinished: 0,", "migrate:2")), "created Job/NS/migrate")
}

func TestPartialFailureIsTrackedAndFinishedByARerun(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("old", ""))
	report, err := s.tryApply(configMap("a", ""), configMap("b", ""), deployment("replicas: -1,", ""))
	s.wantError(err, "app.yaml:5 (document 3): Deployment/NS/web", "spec.replicas")
	s.want(report, "created ConfigMap/NS/a", "created ConfigMap/NS/b")
	s.wantExists(configMaps+"/old", true)

	s.want(s.apply(configMap("a", ""), deployment("", "")), "created Deployment/NS/web", "deleted ConfigMap/NS/b", "deleted ConfigMap/NS/old")
}

func TestInterruptedRunLeavesItsObjectsTracked(t *testing.T) {
	s := newSite(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	set := s.set(configMap("a", ""), deployment("", ""))
	set.Progress = func(progress manifest.Progress) {
		if progress.Done == 1 {
			interrupt()
		}
	}
	_, err := s.cluster.Apply(ctx, set)
	s.wantError(err, "context canceled")
	s.want(s.apply(configMap("b", "")), "created ConfigMap/NS/b", "deleted ConfigMap/NS/a")
}

func TestTenantAppliesManyObjectsWithFewRequests(t *testing.T) {
	s := newSite(t)
	s.grantTenant("[get, list, create, update, patch, delete]")
	var documents []string
	for i := range 100 {
		documents = append(documents, configMap(fmt.Sprint("c", i), "key: value"))
	}
	report, err := s.tryApply(documents...)
	s.must(err)
	// The record read and written twice, discovery, the namespace, one list, and the objects.
	if requests := s.tap.Requests(); len(requests) != 106 || report.Summary().Changed != 100 {
		t.Errorf("%s took %d requests: %q", report.Summary(), len(requests), requests)
	}

	_, err = s.tryApply(documents...)
	s.must(err)
	s.wantList("requests", s.tap.Requests(), "GET "+recordPath, "GET /api/v1", "GET "+configMaps)

	documents[7] = configMap("c7", "key: other")
	_, err = s.tryApply(documents...)
	s.must(err)
	s.wantList("requests", s.tap.Requests()[3:], "GET "+configMaps+"/c7", "DRYRUN "+configMaps+"/c7", "PATCH "+configMaps+"/c7", "PUT "+recordPath)
}

func TestReadOnlyRightsFindDriftAndNothingElse(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", "key: one"), configMap("b", ""))
	s.grantTenant("[get]")
	s.edit(configMaps+"/a", `{"metadata": {"annotations": {"seen": "x"}}, "data": {"added": "x"}}`)
	s.want(s.plan(configMap("a", "key: one"), configMap("b", "")))
	s.edit(configMaps+"/a", `{"data": {"key": "edited"}}`)
	s.want(s.plan(configMap("a", "key: one"), configMap("b", "")), "updated ConfigMap/NS/a", "data.key")
	s.edit(configMaps+"/a", `{"data": null}`)
	s.want(s.plan(configMap("a", "key: one"), configMap("b", "")), "updated ConfigMap/NS/a", "data.key")
	_, err := s.cluster.Plan(t.Context(), s.set(configMap("a", "key: two")))
	s.wantError(err, "ConfigMap/NS/a", "needs the right to patch")
}

// grantTenant goes on as a user who has these verbs on the site's ConfigMaps, and nothing else.
func (s *site) grantTenant(verbs string) {
	s.Helper()
	const rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/NS/"
	s.create(rbac+"roles", `{metadata: {name: tenant}, rules: [{apiGroups: [""], resources: [configmaps], verbs: `+verbs+`}]}`)
	s.create(rbac+"rolebindings", `{metadata: {name: tenant}, subjects: [{kind: User, name: tenant}], roleRef: {kind: Role, name: tenant}}`)
	s.connectAs(testlab.KubeTenant)
	s.eventually("the tenant has its rights", func() bool {
		_, err := s.cluster.Members(s.Context(), s.options.SetID)
		return err == nil || !strings.Contains(err.Error(), "forbidden")
	})
	s.tap.Requests()
}

func TestStagesFollowDependencies(t *testing.T) {
	s := newSite(t)
	const rbac = "apiVersion: rbac.authorization.k8s.io/v1, metadata: {name: app}"
	documents := []string{
		namespace("NS-first"),
		"{kind: Role, " + rbac + "}",
		configMap("a", ""),
		"{kind: RoleBinding, " + rbac + ", roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: app}}",
		deployment("", ""),
		"{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: NS}}",
	}
	slices.Reverse(documents)
	s.apply(documents...)
	var resources []string
	for _, write := range s.tap.Writes() {
		if parts := strings.Split(write, "/"); strings.HasPrefix(write, "PATCH") {
			resources = append(resources, parts[len(parts)-2])
		}
	}
	s.wantList("writes", resources, "namespaces", "roles", "configmaps", "rolebindings", "deployments", "validatingwebhookconfigurations")
}
