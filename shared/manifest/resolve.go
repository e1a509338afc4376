package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
)

// resolve makes a step of each object, in the order of an apply. It fails for
// faults of the manifest. An API that is down fails only its own steps.
func (r *run) resolve(ctx context.Context) error {
	definitions := map[schema.GroupKind]Object{}
	for _, object := range r.set.Objects {
		if object.ID().isCRD() {
			definitions[definedKind(object.Content)] = object
		}
	}
	// Discovery is cached, so this asks about all the groups at once.
	inParallel(r.set.Objects, func(object Object) error {
		_, err := r.mapper.Mapping(ctx, object.kind())
		return err
	})

	var problems []error
	byID := make(map[ID]*step, len(r.set.Objects))
	for _, object := range r.set.Objects {
		s, err := r.newStep(ctx, object, definitions[object.kind().GroupKind()])
		switch {
		case err != nil:
			problems = append(problems, fmt.Errorf("%s: %s: %w", object.Source, object.ID(), err))
		case byID[s.id] != nil:
			problems = append(problems, duplicateError(s.id, s.source, byID[s.id].source))
		default:
			byID[s.id] = s
			r.steps = append(r.steps, s)
		}
	}

	webhooks := stepsWhere(r.steps, func(s *step) bool { return s.id.isWebhook() })
	for _, s := range r.steps {
		s.namespace = byID[namespaceID(s.id.Namespace)]
		if definition, ok := definitions[s.desired.GroupVersionKind().GroupKind()]; ok {
			id := definition.ID()
			id.Namespace = ""
			s.crd = byID[id]
		}
		if s.err == nil && s.id.isCustom() && slices.ContainsFunc(webhooks, func(w *step) bool { return guards(w, s) }) {
			s.stage = stageGuarded
		}
	}
	slices.SortStableFunc(r.steps, func(a, b *step) int { return cmp.Compare(a.stage, b.stage) })
	r.assignIgnoreRules()
	r.warnOfUnknownRecreations()
	return joinErrors(append(problems, r.movesByContext(byID)...))
}

// movesByContext refuses to prune a member only because this run's context has
// another namespace than the one that the member was applied with.
func (r *run) movesByContext(wanted map[ID]*step) (problems []error) {
	if r.set.Namespace != "" || r.former != nil {
		return nil
	}
	leaving := map[ID]ID{}
	for id := range r.members {
		if wanted[id] == nil && id.Namespace != "" {
			leaving[ID{Group: id.Group, Kind: id.Kind, Name: id.Name}] = id
		}
	}
	for _, object := range r.set.Objects {
		old, leaves := leaving[object.ID()]
		now := object.ID()
		now.Namespace = cmp.Or(r.contextNamespace, metav1.NamespaceDefault)
		if _, isMember := r.members[now]; leaves && !isMember && wanted[now] != nil {
			problems = append(problems, fmt.Errorf(
				"%s: %s declares no namespace, so with this context it would be created in %q and deleted from %q; "+
					"use a context with that namespace, or declare metadata.namespace", object.Source, object.ID(), now.Namespace, old.Namespace))
		}
	}
	return problems
}

// newStep takes the set's own definition of the object's kind, or a zero Object.
func (r *run) newStep(ctx context.Context, object, definition Object) (*step, error) {
	s := &step{id: object.ID(), source: object.Source, stage: applyStage(object.ID())}
	s.showValues = r.set.ShowValues && !s.id.is("Secret") || s.id.isCRD() // A schema is public.
	var err error
	s.mapping, err = r.mapper.Mapping(ctx, object.kind())
	if kubeapi.IsNotServed(err) {
		s.mapping = definedMapping(definition.Content, object.kind())
		if definition.Content == nil && s.id.isCustom() && r.assumes("the kind "+object.kind().GroupKind().String()) {
			s.mapping = &meta.RESTMapping{GroupVersionKind: object.kind(), Scope: meta.RESTScopeNamespace}
		}
		if missing, _ := errors.AsType[*kubeapi.NotServedError](err); s.mapping == nil && missing.Similar != "" && !s.id.isCustom() {
			return nil, malformed{err}
		}
		if s.mapping == nil {
			return nil, err
		}
		s.unserved, err = true, nil
	}
	if err == nil {
		s.id.Namespace = r.namespaceFor(s.id, s.mapping)
		s.objects = r.client.Objects(s.mapping, s.id.Namespace)
	}
	if s.id == r.set.Record() {
		return nil, errors.New("this is the set's own record, which cannot be in its manifest")
	}
	s.desired = desiredState(object, s.id, r.set.SetID)
	if s.id.is("ConfigMap") && s.desired.GetLabels()[recordLabel] != "" {
		return nil, errors.New("this is the record of a set, which cannot be in a manifest")
	}
	s.fail(err)
	return s, nil
}

func (r *run) namespaceFor(declared ID, mapping *meta.RESTMapping) string {
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return ""
	}
	return cmp.Or(declared.Namespace, r.set.Namespace, r.contextNamespace, metav1.NamespaceDefault)
}

func (r *run) warnOfUnknownRecreations() {
	for _, text := range r.set.RecreateOnly {
		want, _ := parseSelector(text) // Validate has checked it.
		if !slices.ContainsFunc(r.steps, func(s *step) bool { return want.matches(s.id) }) {
			r.warn("%s %q, which matches no object of the manifest", r.advise("{recreate_only} has"), text)
		}
	}
}
