package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/ready"
)

// await waits until the steps' objects are ready, and fails those that do not become so.
func (r *run) await(ctx context.Context, steps []*step) {
	steps = stepsWhere(steps, func(s *step) bool { return !s.id.isReadyAtOnce() })
	errs := untilDone(ctx, r, steps, func(s *step) error {
		if s.seen == nil && s.expires() { // An earlier run saw to it.
			return nil
		}
		live, err := s.objects.Get(ctx, s.id.Name, metav1.GetOptions{})
		isGone := apierrors.IsNotFound(err) && s.expires()
		if isGone {
			live, err = r.lastState(ctx, s)
		}
		if err != nil {
			return err
		}
		s.lastRead = live.GetResourceVersion()
		switch status := ready.Check(live, s.redact); {
		case status.Failed:
			return errors.New("it failed: " + status.Reason)
		case status.Reason != "" && isGone:
			return errors.New("it was deleted before it completed")
		case status.Reason != "":
			return waitingFor("it is not ready: " + status.Reason)
		}
		s.ready = true
		return nil
	})
	for i, s := range steps {
		s.fail(errs[i])
	}
}

// replayTimeout bounds the reading of events that have already happened.
const replayTimeout = 10 * time.Second

// lastState returns a Job as it was when it deleted itself, which a watch from an earlier version replays.
func (r *run) lastState(ctx context.Context, s *step) (*unstructured.Unstructured, error) {
	const unseen = "it deleted itself before its result was seen"
	ctx, cancel := context.WithTimeout(ctx, replayTimeout)
	defer cancel()
	events, err := s.objects.Watch(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + s.id.Name, ResourceVersion: cmp.Or(s.lastRead, s.seen.GetResourceVersion())})
	if err != nil {
		return nil, fmt.Errorf("%s, and reading that needs the right to watch: %w", unseen, err)
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		if job, ok := event.Object.(*unstructured.Unstructured); ok && event.Type == watch.Deleted {
			return job, nil
		}
	}
	return nil, errors.New(unseen + "; give it a longer ttlSecondsAfterFinished")
}
