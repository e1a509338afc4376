package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// kubectl runs in the site's namespace, with a manifest as its last argument.
func (s *site) kubectl(document string, args ...string) {
	s.Helper()
	lab := testlab.New(s.T)
	lab.UseKube()
	lab.MustRun("kubectl", append(args, "--validate=false", "-n", s.name, "-f", lab.Write("old.yaml", "---\n"+s.expand(document)))...)
}

func podSpec(document, entries string) string {
	return strings.Replace(document, "spec: {containers:", "spec: {"+entries+" containers:", 1)
}

func networkPolicy(spec string) string {
	return "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: web}, spec: {" + spec + " podSelector: {}}}"
}

const (
	container       = "spec.template.spec.containers[name=web]."
	networkPolicies = "/apis/networking.k8s.io/v1/namespaces/NS/networkpolicies"
)

func TestFieldThatAnInstallerAlsoSetLeavesWithTheManifest(t *testing.T) {
	for _, installer := range [][]string{{"create"}, {"create", "--field-manager=helm"}, {"apply", "--server-side"}, {"apply", "--server-side", "--field-manager=argocd-controller"}} {
		t.Run(strings.Join(installer, " "), func(t *testing.T) {
			s := newSite(t)
			before := []string{networkPolicy("ingress: [{}],"), secret("stringData: {a: one, b: two}"), deployment("", "securityContext: {privileged: true},")}
			s.kubectl(strings.Join(before, "\n---\n"), installer...)
			for _, result := range s.apply(before...).Results {
				if result.TakenFrom == nil {
					t.Errorf("%s is not reported as adopted", result.ID)
				}
			}
			s.edit(secrets+"/login", `{"data": {"theirs": "eA=="}}`)

			after := []string{networkPolicy(""), secret("stringData: {a: one}"), deployment("", "")}
			s.want(s.apply(after...), "updated NetworkPolicy/NS/web", "spec.ingress", "updated Secret/NS/login", "data.b",
				"updated Deployment/NS/web", container+"securityContext.privileged")
			s.wantField(secrets+"/login", "data", "map[a:b25l theirs:eA==]")
			s.wantField(deployments+"/web", "metadata.generation", "2")
			s.wantSettled(after...)
		})
	}
}

func TestFieldThatWasEditedByHandLeavesWithTheManifest(t *testing.T) {
	s := newSite(t)
	s.apply(configMap("a", "kept: x, edited: x"))
	s.edit(configMaps+"/a", `{"data": {"edited": "by hand", "added": "by hand"}}`)
	s.options.ForceConflicts = new(false)
	s.applyFails(configMap("a", "kept: x"), "conflict with hand: data.edited", "force_conflicts")
	s.options.ForceConflicts = nil
	s.want(s.apply(configMap("a", "kept: x")), "updated ConfigMap/NS/a", "data.edited")

	// Declaring what is there already needs no write, and still makes the field ours.
	s.want(s.apply(configMap("a", "kept: x, added: by hand")))
	s.want(s.apply(configMap("a", "kept: x")), "updated ConfigMap/NS/a", "data.added")
}

func TestShareOfAControllerStaysItsOwn(t *testing.T) {
	s := newSite(t)
	s.apply(deployment("replicas: 2, minReadySeconds: 1,", ""))
	s.edit(deployments+"/web/scale?fieldManager=kube-controller-manager", `{"spec": {"replicas": 7}}`)
	report := s.apply(deployment("minReadySeconds: 2,", ""))
	s.want(report, "updated Deployment/NS/web", "spec.minReadySeconds")
	s.wantList("warnings", report.Warnings)

	s.edit(deployments+"/web?fieldManager=tuning-operator", `{"spec": {"minReadySeconds": 9}}`)
	s.wantWarning(s.apply(deployment("", "")), "spec.minReadySeconds has left the manifest, and keeps its value because tuning-operator manages it")
	s.wantList("warnings", s.apply(deployment("", "")).Warnings)
	s.wantField(deployments+"/web", "spec.replicas", "7")
	s.wantField(deployments+"/web", "spec.minReadySeconds", "9")
}

func TestDefaultsOfTheOldManifestDoNotOutliveIt(t *testing.T) {
	s := newSite(t)
	s.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: app}}", networkPolicy(""), podSpec(deployment("", ""), "serviceAccountName: app,"))
	after := []string{networkPolicy("egress: [{ports: [{port: 53}]}],"), strings.Replace(deployment("", ""), "web:1", "web:latest", 1)}
	s.want(s.apply(after...),
		"updated NetworkPolicy/NS/web", "spec.egress", "spec.policyTypes[1]",
		"updated Deployment/NS/web", container+"image", container+"imagePullPolicy", "spec.template.spec.serviceAccount", "spec.template.spec.serviceAccountName",
		"deleted ServiceAccount/NS/app")
	s.wantField(networkPolicies+"/web", "spec.policyTypes", "[Ingress Egress]")
	s.wantField(deployments+"/web", "metadata.generation", "2") // One rollout.
	s.wantSettled(after...)
}

func TestWhatCannotFollowTheManifestInPlaceIsNamed(t *testing.T) {
	for field, c := range map[string][2]string{
		"spec.clusterIP": {service("clusterIP: None, ports: [{port: 80}]"), service("ports: [{port: 80}]")},
		"spec.template":  {strings.Replace(job("", "job:1"), "restartPolicy", "serviceAccountName: app, restartPolicy", 1), job("", "job:1")},
	} {
		t.Run(field, func(t *testing.T) {
			s := newSite(t)
			s.apply(c[0])
			s.applyFails(c[1], field, "allow recreate")
			s.options.Recreate = true
			if !s.apply(c[1]).Results[0].Recreated {
				t.Error("it was not recreated")
			}
			s.wantSettled(c[1])
		})
	}
}

func TestAssignedPortSurvivesAReplacement(t *testing.T) {
	s := newSite(t)
	const path = "/api/v1/namespaces/NS/services/web"
	before := service("type: NodePort, publishNotReadyAddresses: true, ports: [{name: old, port: 80}]")
	s.kubectl(before, "create")
	s.apply(before)
	address, ports := s.get(path, "spec", "clusterIP"), fmt.Sprint(s.get(path, "spec", "ports"))
	s.apply(service("type: NodePort, ports: [{name: new, port: 80}]"))
	s.wantField(path, "spec.publishNotReadyAddresses", "<nil>")
	s.wantField(path, "spec.clusterIP", fmt.Sprint(address))
	s.wantField(path, "spec.ports", strings.Replace(ports, "old", "new", 1))
}

func TestRepeatedListItemsApplyAsWithKubectl(t *testing.T) {
	s := newSite(t)
	twice := deployment("", "env: [{name: A, value: a}, {name: A, value: b}], ports: [{name: http, containerPort: 80}, {name: metrics, containerPort: 80}],")
	s.want(s.apply(twice), "created Deployment/NS/web")
	s.wantSettled(twice)
	changed := strings.Replace(twice, "value: b", "value: c", 1)
	s.options.ForceConflicts = new(false)
	s.want(s.apply(changed), "updated Deployment/NS/web", container+"env[1].value")
	s.edit(deployments+"/web", `{"spec": {"template": {"spec": {"containers": [{"name": "web", "image": "web:2"}]}}}}`)
	s.applyFails(changed, container+"image", "force_conflicts")
	s.options.ForceConflicts = nil
	s.apply(changed)
	s.want(s.apply(deployment("", "")), "updated Deployment/NS/web", container+"env", container+"ports")
}

func TestNullRemovesAFieldButNotTheLabelsOfOthers(t *testing.T) {
	s := newSite(t)
	s.kubectl(strings.Replace(deployment("", "livenessProbe: {httpGet: {port: 80}},"), "name: web}", "name: web, annotations: {theirs: x}}", 1), "create")
	nulled := strings.Replace(deployment("", "livenessProbe: null,"), "name: web}", "name: web, annotations: null}", 1)
	nulled = strings.Replace(nulled, "metadata: {labels:", "metadata: {annotations: null, labels:", 1)
	s.edit(deployments+"/web", `{"spec": {"template": {"metadata": {"annotations": {"restartedAt": "noon"}}}}}`)
	s.apply(nulled)
	s.wantField(deployments+"/web", "spec.template.metadata.annotations", "map[restartedAt:noon]")
	if containers := fmt.Sprint(s.get(deployments+"/web", "spec", "template", "spec", "containers")); strings.Contains(containers, "livenessProbe") {
		t.Errorf("the probe is still there: %s", containers)
	}
	s.wantField(deployments+"/web", "metadata.annotations", "map[theirs:x]")
	s.wantSettled(nulled)
}

func TestIgnoredFieldSurvivesAReplacement(t *testing.T) {
	s := newSite(t)
	s.options.IgnoreFields = []string{"spec.replicas"}
	s.apply(podSpec(deployment("replicas: 2,", ""), "serviceAccountName: app,"))
	s.edit(deployments+"/web", `{"spec": {"replicas": 7}}`)
	s.apply(deployment("", ""))
	s.wantField(deployments+"/web", "spec.template.spec.serviceAccount", "<nil>")
	s.wantField(deployments+"/web", "spec.replicas", "7")
}

func TestWhatTheReleaseLeftBehindIsPutRight(t *testing.T) {
	s := newSite(t)
	before := deployment("", "securityContext: {privileged: true},") + "\n---\n" + networkPolicy("")
	after := deployment("", "") + "\n---\n" + networkPolicy("egress: [{}],")
	s.kubectl(deployment("", "securityContext: {privileged: true},"), "create")
	release := testlab.New(t).Release()
	release.UseKube()
	applyWithRelease := func(text string) string {
		return release.MustRun("ensure", "manifest", "apply", "--name", s.name, "-n", s.name, "-f", release.Write("app.yaml", text)).Stdout
	}
	applyWithRelease(before)
	applyWithRelease(after)
	s.want(s.apply(after), "updated NetworkPolicy/NS/web", "spec.policyTypes[1]", "updated Deployment/NS/web", container+"securityContext.privileged")
	if out := applyWithRelease(after); !strings.HasSuffix(out, "unchanged=2 changed=0\n") {
		t.Errorf("the release does not agree:\n%s", out)
	}
}

func TestReplicasAreHandedToAnAutoscalerThatHasNotScaledYet(t *testing.T) {
	const autoscaler = `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web},
		spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`
	for where, want := range map[string]string{"manifest": "5", "cluster": "5", "nowhere": "1"} {
		t.Run(where, func(t *testing.T) {
			s := newSite(t)
			s.apply(deployment("replicas: 5,", ""))
			after := []string{deployment("minReadySeconds: 1,", "")}
			switch where {
			case "manifest":
				after = append(after, autoscaler)
			case "cluster":
				s.kubectl(autoscaler, "create")
			}
			s.apply(after...)
			s.wantField(deployments+"/web", "spec.replicas", want)
			s.wantSettled(after...)
		})
	}
}
