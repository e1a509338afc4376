package manifest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const (
	pods   = "/api/v1/namespaces/NS/pods"
	claims = "/api/v1/namespaces/NS/persistentvolumeclaims"
)

// It runs alone, because these controllers write the status that other tests set themselves.
func TestWithTheRealControllers(t *testing.T) {
	testlab.SharedKube(t).RunWorkloadControllers(t)
	t.Run("a recreated StatefulSet keeps its claims", recreatedStatefulSetKeepsItsClaims)
	t.Run("a Job that deletes itself is judged by its result", expiringJobIsJudgedByItsResult)
	t.Run("a rollback outlives the old deadline", rollbackOutlivesTheOldDeadline)
}

func recreatedStatefulSetKeepsItsClaims(t *testing.T) {
	s := newSite(t)
	database := func(size string) string {
		return statefulSet(`persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete},
			volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: ` + size + `}}}}],`)
	}
	isOwned := func() bool {
		return s.get(claims+"/data-web-0", "metadata", "ownerReferences") != nil && s.get(pods+"/web-0", "metadata", "ownerReferences") != nil
	}
	s.apply(database("1Gi"))
	s.eventually("the claim belongs to the StatefulSet", isOwned)
	claim, pod := s.get(claims+"/data-web-0", "metadata", "uid"), s.get(pods+"/web-0", "metadata", "uid")
	s.applyFails(configMap("a", ""), "keeps none of the members", "StatefulSet/NS/web")

	s.options.Recreate = true
	s.want(s.apply(database("2Gi")), "updated StatefulSet/NS/web (recreated)", "spec", "its volume claims and other dependents stay")
	s.eventually("the new StatefulSet has the claim", isOwned)
	s.wantField(pods+"/web-0", "metadata.uid", fmt.Sprint(pod))

	relabelled := strings.ReplaceAll(database("2Gi"), "app: web", "app: other")
	s.want(s.apply(relabelled), "updated StatefulSet/NS/web (recreated)", "spec", "takes along 1 Pod", "its volume claims and other dependents stay")
	s.eventually("there is a new Pod", func() bool { return s.get(pods+"/web-0", "metadata", "labels", "app") == "other" && isOwned() })
	s.wantField(claims+"/data-web-0", "metadata.uid", fmt.Sprint(claim))
	s.wantField(claims+"/data-web-0", "metadata.deletionTimestamp", "<nil>")
	s.want(s.delete(), "deleted StatefulSet/NS/web", "takes along 1 PersistentVolumeClaim")
}

// livePod waits for a Pod that has a part in its spec and has not ended, and returns its path.
func (s *site) livePod(part string) (path string) {
	s.eventually("there is a Pod", func() bool {
		for _, item := range s.get(pods, "items").([]any) {
			pod := item.(map[string]any)
			metadata := pod["metadata"].(map[string]any)
			if strings.Contains(fmt.Sprint(pod["spec"]), part) && metadata["deletionTimestamp"] == nil && pod["status"].(map[string]any)["phase"] == "Pending" {
				path = pods + "/" + metadata["name"].(string)
			}
		}
		return path != ""
	})
	return path
}

func expiringJobIsJudgedByItsResult(t *testing.T) {
	s := newSite(t)
	s.options.Wait = true
	migration := job("ttlSecondsAfterFinished: 0, backoffLimit: 0,", "job:1")
	endAs := func(phase string) {
		s.whenWaiting("Job", func() {
			s.edit(s.livePod("job:1")+"/status", `{"status": {"phase": "`+phase+`"}}`)
			s.eventually("the Job is gone", func() bool { return s.get(jobs+"/migrate") == nil })
		})
	}
	endAs("Failed")
	s.applyFails(migration, "it failed", "backoff limit")
	endAs("Succeeded")
	s.want(s.apply(migration), "created Job/NS/migrate")
	s.want(s.apply(migration))
	s.wantStatus("Job/NS/migrate ready")
}

func rollbackOutlivesTheOldDeadline(t *testing.T) {
	s := newSite(t)
	good := deployment("progressDeadlineSeconds: 600, strategy: {type: Recreate},", "")
	bad := strings.NewReplacer("web:1", "web:broken", "600", "1").Replace(good)
	s.apply(good)
	s.livePod("web:1")
	s.options.Wait = true
	s.applyFails(bad, "it failed", "timed out progressing")

	s.whenWaiting("Deployment", func() {
		s.edit(s.livePod("web:1")+"/status", `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`)
	})
	s.apply(good)
}

func TestDeadlineOfAnEarlierRolloutIsNoFailure(t *testing.T) {
	s := newSite(t)
	s.apply(deployment("", ""))
	s.edit(deployments+"/web/status", `{"status": {"observedGeneration": 1, "conditions": [
		{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded", "lastUpdateTime": "2020-01-01T00:00:00Z"}]}}`)
	s.options.Wait, s.options.Timeout = true, 300*time.Millisecond
	s.applyFails(deployment("", ""), "timed out", "0 of 1 replicas")
}
