// Package ready judges from an object's status whether it has come up.
package ready

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A Status says why an object is not ready. The zero value means that it is.
type Status struct {
	Reason string
	// Failed means that waiting longer cannot help.
	Failed bool
}

// Check judges an object. A kind without a rule of its own is judged by its
// observedGeneration and its Ready, Reconciling and Stalled conditions, and is
// ready if it has none of them.
//
// hide takes the object's values out of the messages that controllers wrote.
func Check(live *unstructured.Unstructured, hide func(string) string) Status {
	o := object{live, hide}
	kind := live.GroupVersionKind().GroupKind().String()
	if live.GetDeletionTimestamp() != nil && kind != "Job.batch" { // A Job may delete itself when it is done.
		return pending("it is being deleted")
	}
	if seen := o.number("status", "observedGeneration"); seen != 0 && seen < live.GetGeneration() {
		return pending("its controller has not seen the latest change")
	}
	switch kind {
	case "Deployment.apps":
		return o.deployment()
	case "StatefulSet.apps":
		return o.statefulSet()
	case "DaemonSet.apps":
		return o.daemonSet()
	case "ReplicaSet.apps", "ReplicationController":
		return o.count("availableReplicas", o.replicas(), "replicas are available")
	case "Job.batch":
		return o.job()
	case "Pod":
		return o.pod()
	case "PersistentVolumeClaim":
		if o.text("status", "phase") != "Bound" {
			return pending("it is not bound to a volume")
		}
	case "Service":
		if o.text("spec", "type") == "LoadBalancer" && len(o.list("status", "loadBalancer", "ingress")) == 0 {
			return pending("its load balancer has no address")
		}
	case "APIService.apiregistration.k8s.io":
		return o.require("Available")
	case "CustomResourceDefinition.apiextensions.k8s.io":
		if names := o.condition("NamesAccepted"); names.status == "False" {
			return Status{Reason: names.String(), Failed: true}
		}
		return first(o.require("NamesAccepted"), o.require("Established"))
	default:
		return o.conventional()
	}
	return Status{}
}

func (o object) deployment() Status {
	// After a rollback, the controller leaves the verdict on the old rollout in place until it sees progress.
	if progress := o.condition("Progressing"); progress.reason == "ProgressDeadlineExceeded" && !o.specWrittenSince(progress.updated) {
		return Status{Reason: progress.String(), Failed: true}
	}
	status := first(
		o.count("updatedReplicas", o.replicas(), "replicas are up to date"),
		o.count("availableReplicas", o.replicas(), "replicas are available"),
	)
	if old := o.number("status", "replicas") - o.number("status", "updatedReplicas"); old > 0 {
		return first(status, pending("%d old replicas are still running", old))
	}
	return status
}

func (o object) statefulSet() Status {
	status := o.count("readyReplicas", o.replicas(), "replicas are ready")
	if o.text("spec", "updateStrategy", "type") == "OnDelete" {
		return status
	}
	rolled := o.replicas() - o.number("spec", "updateStrategy", "rollingUpdate", "partition")
	return first(status, o.count("updatedReplicas", rolled, "replicas are up to date"))
}

func (o object) daemonSet() Status {
	if o.number("status", "observedGeneration") == 0 {
		return pending("its controller has not seen it")
	}
	wanted := o.number("status", "desiredNumberScheduled")
	status := o.count("numberAvailable", wanted, "pods are available")
	if o.text("spec", "updateStrategy", "type") == "OnDelete" {
		return status
	}
	return first(status, o.count("updatedNumberScheduled", wanted, "pods are up to date"))
}

func (o object) job() Status {
	if failed := o.condition("Failed"); failed.status == "True" {
		return Status{Reason: failed.String(), Failed: true}
	}
	if o.condition("Complete").status != "True" && o.condition("Suspended").status != "True" {
		return pending("it has not completed")
	}
	return Status{}
}

func (o object) pod() Status {
	switch o.text("status", "phase") {
	case "Succeeded":
		return Status{}
	case "Failed":
		return Status{Reason: "its phase is Failed", Failed: true}
	}
	return o.require("Ready")
}

func (o object) conventional() Status {
	if stalled := o.condition("Stalled"); stalled.status == "True" && !stalled.stale {
		return Status{Reason: stalled.String(), Failed: true}
	}
	if reconciling := o.condition("Reconciling"); reconciling.status == "True" {
		return Status{Reason: reconciling.String()}
	}
	if o.condition("Ready").status != "" {
		return o.require("Ready")
	}
	return Status{}
}

func pending(format string, args ...any) Status {
	return Status{Reason: fmt.Sprintf(format, args...)}
}

func first(a, b Status) Status {
	if a.Reason != "" {
		return a
	}
	return b
}
