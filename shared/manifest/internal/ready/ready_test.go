package ready

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestCheck(t *testing.T) {
	const (
		deployment = "apiVersion: apps/v1, kind: Deployment, metadata: {generation: 2}, spec: {replicas: 2}, "
		stateful   = "apiVersion: apps/v1, kind: StatefulSet, "
		daemons    = "apiVersion: apps/v1, kind: DaemonSet, "
		job        = "apiVersion: batch/v1, kind: Job, "
		crd        = "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, "
		custom     = "apiVersion: x.io/v1, kind: Thing, "
		core       = "apiVersion: v1, kind: "
	)
	for _, c := range []struct{ object, want string }{
		{deployment + "status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2}", ""},
		{deployment + "status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2}", "its controller has not seen"},
		{deployment + "status: {replicas: 3, updatedReplicas: 2, availableReplicas: 2}", "1 old replicas"},
		{deployment + "status: {updatedReplicas: 2, availableReplicas: 1}", "1 of 2 replicas are available"},
		{stateful + "spec: {replicas: 3}, status: {readyReplicas: 3, updatedReplicas: 1}", "1 of 3 replicas are up to date"},
		{stateful + "spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {readyReplicas: 3, updatedReplicas: 1}", ""},
		{stateful + "spec: {replicas: 1, updateStrategy: {type: OnDelete}}, status: {readyReplicas: 1}", ""},
		{daemons + "status: {desiredNumberScheduled: 0}", "its controller has not seen"},
		{daemons + "status: {observedGeneration: 1, desiredNumberScheduled: 2, numberAvailable: 2, updatedNumberScheduled: 2}", ""},
		{job + "status: {active: 1}", "it has not completed"},
		{job + "status: {conditions: [{type: Complete, status: 'True'}]}", ""},
		{job + "status: {conditions: [{type: Failed, status: 'True', reason: BackoffLimitExceeded}]}", "failed: Failed is True (BackoffLimitExceeded)"},
		{job + "spec: {suspend: true}, status: {conditions: [{type: Suspended, status: 'True'}]}", ""},
		{"apiVersion: apps/v1, kind: ReplicaSet, spec: {replicas: 2}, status: {availableReplicas: 1}", "1 of 2 replicas"},
		{custom + "status: {conditions: [{type: Reconciling, status: 'True'}]}", "Reconciling is True"},
		{core + "Pod, status: {phase: Failed}", "failed: "},
		{core + "Pod, status: {phase: Running}", "Ready is not reported"},
		{core + "Pod, status: {phase: Succeeded}", ""},
		{core + "PersistentVolumeClaim, status: {phase: Pending}", "it is not bound"},
		{core + "Service, spec: {type: LoadBalancer, clusterIP: 127.96.0.9}", "its load balancer has no address"},
		{core + "Service, spec: {type: ClusterIP}", ""},
		{"apiVersion: apiregistration.k8s.io/v1, kind: APIService", "Available is not reported"},
		{crd + "status: {conditions: [{type: NamesAccepted, status: 'True'}]}", "Established is not reported"},
		{crd + "status: {conditions: [{type: NamesAccepted, status: 'False', message: in use}]}", "failed: NamesAccepted is False (in use)"},
		{custom + "status: text", ""},
		{custom + "metadata: {generation: 2}, status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}", "Ready is about an earlier"},
		{custom + "metadata: {generation: 2}, status: {conditions: [{type: Ready, status: 'True', observedGeneration: 2}]}", ""},
		{custom + "metadata: {generation: 2}, status: {conditions: [{type: Stalled, status: 'True', observedGeneration: 1}, {type: Ready, status: 'False'}]}", "Ready is False"},
		{custom + "status: {conditions: [{type: Ready, status: 'False'}]}", "Ready is False"},
		{custom + "status: {conditions: [{type: Stalled, status: 'True'}]}", "failed: Stalled"},
		{custom + "metadata: {deletionTimestamp: '2020-01-01T00:00:00Z'}", "it is being deleted"},
	} {
		var live unstructured.Unstructured
		if err := yaml.Unmarshal([]byte("{"+c.object+"}"), &live.Object); err != nil {
			t.Fatal(err)
		}
		status := Check(&live, func(message string) string { return message })
		got := status.Reason
		if status.Failed {
			got = "failed: " + got
		}
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", c.object, got, c.want)
		}
	}
}
