package kube

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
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

func (a attributes) objects() ([]manifest.Object, error) {
	for _, name := range []string{"content", "content_wo"} {
		if text, given := tfvalue.Plain(a[name]).(string); given {
			return manifest.Parse(name, []byte(text))
		}
	}
	var (
		paths         []string
		kustomization kustomize.Source
	)
	err := a.decode(append(kustomization.Options(), option.Option{Name: "paths", Field: &paths}))
	switch {
	case err != nil || !a.readsFiles():
		return nil, errors.Join(errNoSource, err)
	case paths != nil:
		return manifest.Read(paths...)
	}
	return kustomization.Read()
}

func (a attributes) readsFiles() bool { return !a["paths"].IsNull() || !a["kustomize"].IsNull() }

// digestRounds makes a guess at a secret in the files cost as much as one at a password.
const digestRounds = 100_000

// filesDigest identifies the objects that were read from files, and is null for any other source.
// The salt cannot be random, since Terraform plans a create twice and keeps nothing in between.
func (a attributes) filesDigest(set manifest.Set) types.String {
	if !a.readsFiles() {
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
