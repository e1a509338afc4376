package manifest_test

import "fmt"

const (
	configMaps   = "/api/v1/namespaces/NS/configmaps"
	secrets      = "/api/v1/namespaces/NS/secrets"
	deployments  = "/apis/apps/v1/namespaces/NS/deployments"
	jobs         = "/apis/batch/v1/namespaces/NS/jobs"
	statefulSets = "/apis/apps/v1/namespaces/NS/statefulsets"
	widgets      = "/apis/NS.example.com/v1/namespaces/NS/widgets"
	recordPath   = configMaps + "/ensure-set-NS"
)

func namespace(name string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", name)
}

func configMap(name, data string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s}}", name, data)
}

func configMapIn(namespace, name string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: %s}}", name, namespace)
}

func secret(rest string) string {
	return "{apiVersion: v1, kind: Secret, metadata: {name: login}, " + rest + "}"
}

// deployment takes further entries of the spec and of the container, each ending in a comma.
func deployment(spec, container string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {%s
  selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{%s name: web, image: "web:1"}]}}}}`, spec, container)
}

func job(spec, image string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {%s
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: %q}]}}}}`, spec, image)
}

func widgetCRD(properties string) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.NS.example.com}
spec:
  group: NS.example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}
status: {acceptedNames: {kind: "", plural: ""}, conditions: [], storedVersions: []}`, properties)
}

const sized = "size: {type: integer}"

func widget(spec string) string {
	return "{apiVersion: NS.example.com/v1, kind: Widget, metadata: {name: one}, spec: {" + spec + "}}"
}
