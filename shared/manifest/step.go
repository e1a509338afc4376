package manifest

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/redact"
)

// A step carries one object of the manifest through a run.
type step struct {
	id      ID
	source  Source
	desired *unstructured.Unstructured
	ignored []ignoreRule
	stage   stage
	// showValues leaves the object's values in what the server says about it.
	showValues bool
	mapping    *meta.RESTMapping
	objects    dynamic.ResourceInterface

	// namespace and crd are the steps that this one depends on, where the set has them.
	namespace, crd *step
	// unserved means that the server does not have the kind until crd is
	// written or, without one, until an earlier step of a lenient run.
	unserved bool

	// seen is the live object's metadata, or nil if it does not exist or was not looked for.
	seen metav1.Object
	verdict
	drifted bool
	// done means that the cluster holds the object as the verdict wanted it.
	done bool
	// sent means that a write went out, which may have landed even if it failed.
	sent bool
	// declared lists the declaration's fields, once the server has said how it keys their lists.
	declared fields.Declared
	// ready means that a wait saw the object come up; lastRead is the version that the wait saw last.
	ready    bool
	lastRead string
	err      error
	// apiIsDown means that err is no reason to hold up the other steps.
	apiIsDown bool
}

// A verdict is what has to happen to an object.
type verdict struct {
	action  Action
	changes []fields.Change
	// tentative means that the server could not judge before earlier stages are written.
	tentative bool
	// live is the object that an update starts from, and managers are its own.
	live     *unstructured.Unstructured
	managers owners.Managers
	// untouched lists the fields that the update leaves as they are.
	untouched []fields.Path
	// An update is a server-side apply, unless it has one of these.
	replacement map[string]any
	recreation  *recreation
}

func (s *step) noteDeclared(outcome metav1.Object) {
	s.declared = fields.DeclaredIn(s.desired.Object, owners.Of(outcome).Fields())
}

func (s *step) String() string { return s.id.String() }

// fail records an error, without the object's values.
func (s *step) fail(err error) {
	if err == nil {
		return
	}
	if kubeapi.IsMalformed(err) && !s.id.isCustom() {
		err = malformed{err}
	}
	s.err, s.apiIsDown = fmt.Errorf("%s: %s: %w", s.source, s.id, hideValues(err, s.redact)), kubeapi.IsGroupDown(err)
}

func (s *step) redact(text string) string {
	if s.showValues {
		return redact.Truncate(text)
	}
	return redact.Message(text, s.desired.Object)
}

func stepErrors(steps []*step) error {
	errs := make([]error, len(steps))
	for i, s := range steps {
		errs[i] = s.err
	}
	return joinErrors(errs)
}

func stepsWhere(steps []*step, keep func(*step) bool) []*step {
	return slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return !keep(s) })
}

// expires reports whether the object deletes itself once its work is done.
func (s *step) expires() bool {
	ttl, _, _ := unstructured.NestedFieldNoCopy(s.desired.Object, "spec", "ttlSecondsAfterFinished")
	return s.id.is("Job") && ttl != nil
}
