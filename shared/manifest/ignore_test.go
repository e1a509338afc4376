package manifest_test

import (
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

func TestIgnoredReplicasStayWithTheAutoscaler(t *testing.T) {
	s := newSite(t)
	s.options.IgnoreFields = []string{"Deployment/web:spec.replicas"}
	s.apply(deployment("replicas: 2,", ""))

	// Nobody has scaled it, so leaving the field out would reset it to 1.
	s.want(s.apply(deployment("replicas: 3, minReadySeconds: 1,", "")), "updated Deployment/NS/web", "spec.minReadySeconds")
	s.want(s.apply(deployment("minReadySeconds: 2,", "")), "updated Deployment/NS/web", "spec.minReadySeconds")
	s.wantField(deployments+"/web", "spec.replicas", "2")

	s.edit(deployments+"/web/scale", `{"spec": {"replicas": 7}}`)
	s.options.ForceConflicts = new(false)
	s.want(s.apply(deployment("replicas: 2, minReadySeconds: 2,", "")))
	s.wantSettled(deployment("replicas: 2, minReadySeconds: 2,", ""))
	s.want(s.apply(deployment("replicas: 2,", "")), "updated Deployment/NS/web", "spec.minReadySeconds")
	s.wantField(deployments+"/web", "spec.replicas", "7")

	s.options.IgnoreFields, s.options.ForceConflicts = nil, nil
	s.want(s.apply(deployment("replicas: 2,", "")), "updated Deployment/NS/web", "spec.replicas")
}

func TestPathOfADiffCanBeIgnored(t *testing.T) {
	s := newSite(t)
	documents := []string{configMap("a", "app.conf: one"), deployment("", "")}
	s.apply(documents...)
	s.edit(configMaps+"/a", `{"data": {"app.conf": "two"}}`)
	s.edit(deployments+"/web", `{"spec": {"template": {"spec": {"containers": [{"name": "web", "image": "web:2"}]}}}}`)
	for _, result := range s.plan(documents...).Results {
		s.options.IgnoreFields = append(s.options.IgnoreFields, result.ID.String()+":"+result.Fields[0].Path)
	}
	s.want(s.apply(documents...))
	s.wantSettled(documents...)
	s.wantField(configMaps+"/a", "data", "map[app.conf:two]")
}

func TestStringDataCanBeIgnored(t *testing.T) {
	s := newSite(t)
	s.options.IgnoreFields = []string{"stringData.password"}
	s.apply(secret("stringData: {password: first}"))
	s.want(s.apply(secret("stringData: {password: second, user: app}")), "updated Secret/NS/login", "data.user")
	s.wantField(secrets+"/login", "data.password", "Zmlyc3Q=")
}

func TestRuleThatMatchesNothingDrawsAWarning(t *testing.T) {
	s := newSite(t)
	s.options.IgnoreFields = []string{"Deploymnet:spec.replicas"}
	s.wantWarning(s.plan(deployment("", "")), "matches no object")
}

func TestValidateRefusesBadOptions(t *testing.T) {
	named := manifest.SetID{Name: "app"}
	for want, set := range map[string]manifest.Set{
		`name is "My_App"`:        {SetID: manifest.SetID{Name: "My_App"}},
		`name is ""`:              {},
		`namespace is "a.b"`:      {SetID: manifest.SetID{Name: "app", Namespace: "a.b"}},
		"timeout is -1ns":         {SetID: named, Timeout: -1},
		"cannot go with recreate": {SetID: named, CreateOnly: true, Recreate: true},
		"expected a field name":   {SetID: named, IgnoreFields: []string{"/spec/replicas"}},
		"expected Kind":           {SetID: named, IgnoreFields: []string{":spec"}},
		"ends in a field":         {SetID: named, IgnoreFields: []string{"spec.ports[0]"}},
		"identify an object":      {SetID: named, IgnoreFields: []string{"metadata.name"}},
	} {
		wantError(t, set.Validate(), want)
	}
	valid := manifest.Set{SetID: named, IgnoreFields: []string{`ClusterRole/system:a:metadata.annotations["a:b"]`}}
	if err := valid.Validate(); err != nil {
		t.Error(err)
	}
}
