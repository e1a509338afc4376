package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func service(spec string) string {
	return "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {" + spec + "}}"
}

func statefulSet(spec string) string {
	return strings.Replace(deployment(spec, ""), "Deployment", "StatefulSet", 1)
}

func TestImmutableChangeNeedsRecreate(t *testing.T) {
	binding := `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: app},
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}}`
	claims := `volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}],`
	nodePort := `type: NodePort, clusterIP: %s, ports: [{port: 80, nodePort: 30007}]`
	for name, c := range map[string]struct{ template, before, after string }{
		"Secret":    {secret("immutable: true, stringData: {key: %s}"), "first", "second"},
		"Job":       {job("", "migrate:%s"), "1", "2"},
		"selector":  {strings.ReplaceAll(deployment("", ""), "app: web", "app: %[1]s"), "web", "other"},
		"roleRef":   {binding, "view", "edit"},
		"claims":    {statefulSet(claims), "1Gi", "2Gi"},
		"clusterIP": {service(nodePort), "127.96.0.21", "127.96.0.22"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			before, after := fmt.Sprintf(c.template, c.before), fmt.Sprintf(c.template, c.after)
			s.apply(before)
			s.tap.Requests()
			if message := s.applyFails(after, "allow recreate"); len(message) > 600 {
				t.Errorf("the error repeats the object:\n%s", message)
			}
			s.wantNoWrites()

			s.options.Recreate = true
			if result := s.apply(after).Results[0]; !result.Recreated || result.Action != "updated" || len(result.Fields) == 0 {
				t.Errorf("got %+v, want an update by recreation, with its fields", result)
			}
			s.wantSettled(after)
		})
	}
}

func TestInvalidValueDeletesNothing(t *testing.T) {
	s := newSite(t)
	s.options.Recreate = true
	s.apply(deployment("", ""))
	s.tap.Requests()
	s.applyFails(deployment("replicas: -1,", ""), "spec.replicas", "greater than or equal to 0")
	s.applyFails(strings.ReplaceAll(deployment("replicas: -1,", ""), "app: web", "app: other"), "spec.replicas")
	s.wantNoWrites()
}

func TestVolumeClaimIsNeverRecreated(t *testing.T) {
	s := newSite(t)
	s.options.Recreate = true
	claim := `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [%s], resources: {requests: {storage: 1Gi}}}}`
	s.apply(fmt.Sprintf(claim, "ReadWriteOnce"))
	s.tap.Requests()
	s.applyFails(fmt.Sprintf(claim, "ReadWriteMany"), "would lose data")
	s.wantNoWrites()
}

func TestLeavingRollingUpdatesIsAnUpdateInPlace(t *testing.T) {
	s := newSite(t)
	s.options.Recreate, s.options.ForceConflicts = true, new(false)
	s.apply(deployment("", ""), statefulSet(""))
	uid := s.get(deployments+"/web", "metadata", "uid")
	switched := []string{deployment("strategy: {type: Recreate},", ""), statefulSet("updateStrategy: {type: OnDelete},")}
	s.want(s.apply(switched...),
		"updated Deployment/NS/web", "spec.strategy.rollingUpdate.maxSurge", "spec.strategy.rollingUpdate.maxUnavailable", "spec.strategy.type",
		"updated StatefulSet/NS/web", "spec.updateStrategy.rollingUpdate.partition", "spec.updateStrategy.type")
	s.wantField(deployments+"/web", "spec.strategy", "map[type:Recreate]")
	s.wantField(deployments+"/web", "metadata.uid", fmt.Sprint(uid))
	s.wantSettled(switched...)

	s.apply(deployment("", ""))
	s.wantField(deployments+"/web", "spec.strategy.type", "RollingUpdate")
}

func TestClashWithAHandEditIsNoReasonToRecreate(t *testing.T) {
	s := newSite(t)
	s.options.Recreate = true
	probed := deployment("", "livenessProbe: {httpGet: {port: 80}},")
	s.apply(probed)
	s.edit(deployments+"/web", `{"spec": {"template": {"spec": {"containers": [
		{"name": "web", "image": "web:1", "livenessProbe": {"tcpSocket": {"port": 80}}}]}}}}`)
	s.tap.Requests()
	s.applyFails(probed, "livenessProbe.tcpSocket", "a field that someone else has set")
	s.wantNoWrites()
}

func TestClashWithAClientSideLeftoverIsAnUpdateInPlace(t *testing.T) {
	s := newSite(t)
	lab := testlab.New(t)
	lab.UseKube()
	old := lab.Write("old.yaml", "---\n"+deployment("", "env: [{name: A, value: a}],"))
	lab.MustRun("kubectl", "apply", "--validate=false", "-n", s.name, "-f", old)

	const env = "spec.template.spec.containers[name=web].env[name=A]"
	fromSecret := deployment("", "env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: a}}}],")
	s.want(s.apply(fromSecret), "updated Deployment/NS/web",
		`metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"]`,
		`metadata.labels["ensure-suite/set"]`, `metadata.labels["ensure-suite/set-namespace"]`,
		env+".value", env+".valueFrom.secretKeyRef.key", env+".valueFrom.secretKeyRef.name")
	s.wantSettled(fromSecret)
}

func TestObjectTakenOverDuringTheRunIsNotDeleted(t *testing.T) {
	s := newSite(t)
	s.options.Recreate = true
	s.apply(job("", "job:1"))
	s.options.Progress = func(progress manifest.Progress) {
		if strings.HasPrefix(progress.Activity, "created ConfigMap") {
			s.edit(jobs+"/migrate", `{"metadata": {"labels": {"ensure-suite/set": "other"}}}`)
		}
	}
	s.applyFails(configMap("a", "")+"\n---\n"+job("", "job:2"), "belongs to the set NS/other")
	s.wantField(jobs+"/migrate", "metadata.labels.ensure-suite/set", "other")
}

func TestRecreateCanNameItsObjects(t *testing.T) {
	s := newSite(t)
	immutable := func(value string) string { return secret("immutable: true, stringData: {key: " + value + "}") }
	s.apply(job("", "job:1"), immutable("first"))
	s.options.Recreate, s.options.RecreateOnly = true, []string{"Job/migrate"}
	if message := s.applyFails(job("", "job:2")+"\n---\n"+immutable("second"), "Secret/NS/login"); strings.Contains(message, "Job/") {
		t.Errorf("the Job may be recreated: %s", message)
	}
	s.want(s.apply(job("", "job:2"), immutable("first")), "updated Job/NS/migrate (recreated)", "spec.template")

	s.edit(secrets+"/login", `{"metadata": {"annotations": {"ensure-suite/keep": "true"}}}`)
	s.options.Recreate, s.options.RecreateOnly = true, nil
	s.applyFails(immutable("second"), "is marked ensure-suite/keep: true, so name it in recreate")
	s.options.RecreateOnly = []string{"secret", "Job/absent"}
	s.wantWarning(s.apply(immutable("second")), `recreate_only has "Job/absent", which matches no object`)
}

func TestOurOwnWordsAreNeverHidden(t *testing.T) {
	s := newSite(t)
	words := strings.Replace(job("", "%s"), "name: main,", "name: main, args: [create, delete, again, recreate, place],", 1)
	s.apply(fmt.Sprintf(words, "job:1"))
	s.applyFails(fmt.Sprintf(words, "job:2"), "it cannot change in place, so allow recreate to delete it and create it again")
}
