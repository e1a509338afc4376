package manifest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
)

// desiredState returns what is sent to the server for a declared object.
func desiredState(object Object, id ID, set SetID) *unstructured.Unstructured {
	desired := (&unstructured.Unstructured{Object: object.Content}).DeepCopy()
	fields.StripServerSet(desired.Object)
	desired.SetNamespace(id.Namespace)
	unstructured.RemoveNestedField(desired.Object, "metadata", "annotations", owners.LastApplied)
	mark(desired, set)

	if id.is("ClusterRole") && desired.Object["aggregationRule"] != nil {
		delete(desired.Object, "rules") // A controller fills them in.
	}
	// The server stores stringData as data, so a key that left it would never be removed.
	if plain, ok := desired.Object["stringData"].(map[string]any); ok && id.is("Secret") {
		data := childMap(desired.Object, "data")
		for key, value := range plain {
			text, _ := value.(string)
			data[key] = base64.StdEncoding.EncodeToString([]byte(text))
		}
		delete(desired.Object, "stringData")
	}
	return desired
}

func mark(object *unstructured.Unstructured, set SetID) {
	labels := childMap(childMap(object.Object, "metadata"), "labels")
	labels[setLabel], labels[setNamespaceLabel] = set.Name, set.recordNamespace()
}

// digest identifies what the manifest wants of the object. The key is the live
// object's UID, so that someone who can read the record but not the object
// cannot test guesses at its values.
func (s *step) digest() string {
	var key []byte
	if !s.expires() {
		key = []byte(s.seen.GetUID())
	}
	mac := hmac.New(sha256.New, key)
	_ = json.NewEncoder(mac).Encode(s.desired.Object) // The server or the reader has accepted it as JSON.
	for _, rule := range s.ignored {
		fmt.Fprintln(mac, rule.text)
	}
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:16])
}
