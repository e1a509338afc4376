package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// DefaultTimeout is the Timeout of a Set that has none.
const DefaultTimeout = 5 * time.Minute

// These names are stored in clusters.
const (
	setLabel          = "ensure-suite/set"
	setNamespaceLabel = "ensure-suite/set-namespace"
	recordPrefix      = "ensure-set-"
)

// A SetID identifies a set in a cluster.
type SetID struct {
	// Name has at most 63 lower-case letters, digits, "-" and ".".
	Name string
	// Namespace holds the set's record; empty means "default". It is also given
	// to namespaced objects that declare none; when it is empty, they get the
	// context's namespace, else "default".
	Namespace string
}

// String returns namespace/name.
func (id SetID) String() string { return id.recordNamespace() + "/" + id.Name }

func (id SetID) recordNamespace() string { return cmp.Or(id.Namespace, metav1.NamespaceDefault) }

// Record identifies the ConfigMap that lists the set's members.
func (id SetID) Record() ID {
	return ID{Kind: "ConfigMap", Namespace: id.recordNamespace(), Name: recordPrefix + id.Name}
}

func (id SetID) marks(object metav1.Object) bool {
	owner := setOf(object)
	return owner.Name == id.Name && owner.recordNamespace() == id.recordNamespace()
}

// setOf returns the set whose marker the object carries, or one without a name.
func setOf(object metav1.Object) SetID {
	labels := object.GetLabels()
	return SetID{Name: labels[setLabel], Namespace: labels[setNamespaceLabel]}
}

// A Set is a manifest under a name, and how to apply it. The zero value of each
// option is its default.
type Set struct {
	SetID
	Objects []Object

	// IgnoreFields lists fields that are set when an object is created and then
	// left to others, each as PATH or SELECTOR:PATH. A selector is Kind,
	// Kind/name or Kind/namespace/name; a path is written as in a [FieldChange],
	// with [*] for every item of a list.
	IgnoreFields []string
	// CreateOnly creates what is missing, and neither changes nor adopts what exists.
	CreateOnly bool
	// ForceConflicts is true when nil. When false, a field that another field
	// manager has set to another value is an error.
	ForceConflicts *bool
	// Takeover adopts objects that carry another set's marker. It also lets a
	// manifest that keeps none of the members delete Namespaces, CRDs and volume claims.
	Takeover bool
	// Recreate deletes and creates an object whose immutable fields differ,
	// unless it is a Namespace, a CRD, a volume or a volume claim, or is marked to be kept.
	Recreate bool
	// RecreateOnly allows that for the objects that these selectors match, even if they are marked, and for no others.
	RecreateOnly []string
	// Prune is true when nil. When false, members that leave the manifest stay, in the cluster and in the set.
	Prune *bool
	// Cascade deletes a CRD that has objects which are not the set's, and a Namespace that the set adopted.
	Cascade bool
	// Wait makes Apply wait until every object is ready.
	Wait bool
	// Timeout bounds a run's waiting and retrying as a whole.
	Timeout time.Duration
	// ShowValues puts values in reports and errors, except a Secret's.
	ShowValues bool

	// RenamedFrom is the set's previous identity, if it has one. That set's
	// members move to this one, or are deleted, and its record is removed.
	RenamedFrom *SetID
	// Progress, if set, is told of each object as it is done with or waited for.
	// Calls do not overlap.
	Progress func(Progress)
}

func (s Set) forces() bool { return s.ForceConflicts == nil || *s.ForceConflicts }

func (s Set) prunes() bool { return s.Prune == nil || *s.Prune }

func (s Set) namesForRecreation(id ID) bool {
	return slices.ContainsFunc(s.RecreateOnly, func(text string) bool {
		want, err := parseSelector(text)
		return err == nil && want.matches(id)
	})
}

// Validate checks the set's name and options, without a cluster.
func (s Set) Validate() error {
	var problems []error
	if len(s.Name) > validation.LabelValueMaxLength || len(validation.IsDNS1123Subdomain(s.Name)) > 0 {
		problems = append(problems, fmt.Errorf(
			`name is %q; expected at most 63 lower-case letters, digits, "-" and ".", with a letter or digit at each end`, s.Name))
	}
	if reasons := validation.IsDNS1123Label(s.recordNamespace()); len(reasons) > 0 {
		problems = append(problems, fmt.Errorf("namespace is %q: %s", s.Namespace, strings.Join(reasons, "; ")))
	}
	if s.Timeout < 0 {
		problems = append(problems, fmt.Errorf("timeout is %s; expected a duration above zero", s.Timeout))
	}
	if s.CreateOnly && (s.Recreate || len(s.RecreateOnly) > 0) {
		problems = append(problems, option.Advice("{create_only} never changes an object, so it cannot go with {recreate}"))
	}
	for _, text := range s.RecreateOnly {
		if _, err := parseSelector(text); err != nil {
			problems = append(problems, fmt.Errorf("%w %q: %w", option.Advice("{recreate_only} has"), text, err))
		}
	}
	_, err := parseIgnoreRules(s.IgnoreFields)
	return errors.Join(append(problems, err)...)
}
