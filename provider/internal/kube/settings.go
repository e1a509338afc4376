package kube

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/kustomize"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

var sourceNames = []string{"content", "content_wo", "paths", "kustomize"}

// errNoSource comes from a state, which has no manifest after an import or with content_wo.
var errNoSource = errors.New("no manifest is given")

func objectsOf(a tfvalue.Object) ([]manifest.Object, error) {
	for _, name := range []string{"content", "content_wo"} {
		if text, given := a.Get(name).(string); given {
			return manifest.Parse(name, []byte(text))
		}
	}
	var (
		paths         []string
		kustomization kustomize.Source
	)
	err := a.Decode(append(kustomization.Options(), option.Option{Name: "paths", Field: &paths}))
	switch {
	case err != nil || !readsFiles(a):
		return nil, errors.Join(errNoSource, err)
	case paths != nil:
		return manifest.Read(paths...)
	}
	return kustomization.Read()
}

func readsFiles(a tfvalue.Object) bool { return a.Has("paths") || a.Has("kustomize") }

// digestRounds makes a guess at a secret in the files cost as much as one at a password.
const digestRounds = 100_000

// filesDigest identifies the objects that were read from files, and is null for any other source.
// The salt cannot be random, since Terraform plans a create twice and keeps nothing in between.
func filesDigest(a tfvalue.Object, set manifest.Set) types.String {
	if !readsFiles(a) {
		return types.StringNull()
	}
	all := sha256.New()
	for _, object := range set.Objects {
		_ = json.NewEncoder(all).Encode(object.Content) // What cannot be encoded cannot be applied either.
	}
	key, _ := pbkdf2.Key(sha256.New, string(all.Sum(nil)), []byte("ensure_manifest "+set.String()), digestRounds, 16) // The lengths are valid.
	return types.StringValue(hex.EncodeToString(key))
}

func declaredNames(objects []manifest.Object) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.ID().String()
	}
	slices.Sort(names)
	return names
}

// setOf returns the set that a configuration or a state describes, without its objects.
func setOf(a tfvalue.Object) (set manifest.Set, err error) {
	if err := a.Decode(set.Options()); err != nil {
		return set, err
	}
	return set, set.Validate()
}

func keepsObjects(a tfvalue.Object) bool { return a.Get("on_destroy") == "keep" }

// haveSameSettings reports whether a configuration says what a state has stored.
func haveSameSettings(a, state tfvalue.Object) bool {
	for name := range a {
		if name != "content_wo" && !slices.Contains(computedNames, name) && !reflect.DeepEqual(a.Get(name), state.Get(name)) {
			return false
		}
	}
	return true
}
