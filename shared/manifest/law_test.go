package manifest_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
)

// A family is a template, and the choices for each of its %s.
type family struct {
	collection, template string
	choices              [][]string
}

var (
	podChoices = [][]string{
		{"", "serviceAccountName: a,", "serviceAccountName: b,", "serviceAccount: c,"},
		{"", "hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet,", "nodeSelector: {disk: ssd},", "nodeSelector: {zone: a},", "securityContext: {runAsUser: 7},"},
		{"", "volumes: [{name: v}],", "volumes: [{name: v, configMap: {name: a}}],", "volumes: [{name: v, secret: {secretName: a}}, {name: w, emptyDir: {medium: Memory}}],"},
		{"", "initContainers: [{name: init, image: init}],", `initContainers: [{name: other, image: "init:1"}, {name: init, image: "init:1"}],`},
		{`"web:1"`, `"web:latest"`, `"web:1", imagePullPolicy: Never`},
		{"", "securityContext: {privileged: true},", "securityContext: {runAsNonRoot: true},", "securityContext: null,"},
		{"", "livenessProbe: {httpGet: {port: 80}},", "livenessProbe: {tcpSocket: {port: 80}, periodSeconds: 3},", "livenessProbe: null,"},
		{"", "env: [{name: A, value: a}, {name: B, value: b}],", "env: [{name: B, value: b}, {name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}],", "env: [{name: A, value: a}, {name: A, value: b}],"},
		{"", "ports: [{containerPort: 53}],", "ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53}],", "ports: [{name: a, containerPort: 80}, {name: b, containerPort: 80}],"},
		{"", "resources: {limits: {cpu: 1000m}},", "resources: {requests: {memory: 1Gi}},", "resources: {},"},
	}
	podTemplate = "selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {%s %s %s %s containers: [{name: web, image: %s, %s %s %s %s %s}]}}"

	families = map[string]family{
		"Deployment": {deployments, "apiVersion: apps/v1, spec: {%s %s " + podTemplate + "}", append([][]string{
			{"", "replicas: 3,"},
			{"", "strategy: {type: Recreate},", "strategy: {rollingUpdate: {maxSurge: 2}},", "strategy: {},"},
		}, podChoices...)},
		"StatefulSet": {statefulSets, "apiVersion: apps/v1, spec: {%s %s " + podTemplate + "}", append([][]string{
			{"", "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete},"},
			{"", "updateStrategy: {type: OnDelete},", "updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}},"},
		}, podChoices...)},
		"Service": {"/api/v1/namespaces/NS/services", "apiVersion: v1, spec: {%s %s %s ports: [%s]}", [][]string{
			{"", "type: NodePort,", "type: LoadBalancer, externalTrafficPolicy: Local,", "type: LoadBalancer,"},
			{"", "sessionAffinity: ClientIP,"},
			{"", "selector: {app: web},", "selector: {tier: front},"},
			{"{port: 80}", "{port: 80, targetPort: 8080}", "{name: a, port: 80}, {name: b, port: 81, protocol: UDP}"},
		}},
		"NetworkPolicy": {networkPolicies, "apiVersion: networking.k8s.io/v1, spec: {%s %s %s podSelector: {}}", [][]string{
			{"", "ingress: [{}],"}, {"", "egress: [{ports: [{port: 53}]}],"}, {"", "policyTypes: [Egress],"},
		}},
		"Secret": {secrets, "apiVersion: v1, %s %s", [][]string{
			{"", "data: {a: eA==},", "data: {a: eQ==, b: eA==},"}, {"", "stringData: {c: x},"},
		}},
		"HorizontalPodAutoscaler": {"/apis/autoscaling/v2/namespaces/NS/horizontalpodautoscalers",
			"apiVersion: autoscaling/v2, spec: {%s %s maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: absent}}", [][]string{
				{"", "minReplicas: 2,"}, {"", "behavior: {scaleDown: {stabilizationWindowSeconds: 9}},", "behavior: {scaleUp: {selectPolicy: Min}},"},
			}},
		"Widget": {widgets, "apiVersion: NS.example.com/v1, spec: {%s %s %s}", [][]string{
			{"", "size: 2,"}, {"", "tls: {},", "tls: {port: 8443},"}, {"", "parts: [{name: a}],", "parts: [{name: b, count: 2}, {name: a, count: 3}],"},
		}},
	}
)

const defaultedProperties = `size: {type: integer, default: 1}, tls: {type: object, properties: {port: {type: integer, default: 443}}},
      parts: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
        items: {type: object, required: [name], properties: {name: {type: string}, count: {type: integer, default: 1}}}}`

func (f family) draw(random *rand.Rand, kind string) string {
	var picks []any
	for _, choices := range f.choices {
		picks = append(picks, choices[random.IntN(len(choices))])
	}
	metadata := []string{"", "labels: {a: x},", "annotations: {a: x}, finalizers: [example.com/a],"}[random.IntN(3)]
	return fmt.Sprintf("{kind: %s, metadata: {%s name: NAME}, %s}", kind, metadata, fmt.Sprintf(f.template, picks...))
}

// The law: applying A and then B leaves what a fresh B would, whoever installed A.
// ENSURE_LAW_PAIRS sets the number of pairs for each kind.
func TestApplyingAThenBLeavesWhatAFreshBWould(t *testing.T) {
	pairs, _ := strconv.Atoi(cmp.Or(os.Getenv("ENSURE_LAW_PAIRS"), "18"))
	for kind, f := range families {
		t.Run(kind, func(t *testing.T) {
			s := newSite(t)
			if kind == "Widget" {
				s.create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", widgetCRD(defaultedProperties))
				s.eventually("widgets are served", func() bool { return s.get(widgets) != nil && s.get("/apis/NS.example.com/v1") != nil })
			}
			random := rand.New(rand.NewPCG(uint64(len(kind)), uint64(pairs)))
			var before, after, fresh []string
			for i := range pairs {
				a, b := f.draw(random, kind), f.draw(random, kind)
				before = append(before, strings.Replace(a, "NAME", fmt.Sprint("aged", i), 1))
				after = append(after, strings.Replace(b, "NAME", fmt.Sprint("aged", i), 1))
				fresh = append(fresh, strings.Replace(b, "NAME", fmt.Sprint("fresh", i), 1))
				if i%3 == 1 {
					s.create(f.collection, before[i])
				}
			}
			var serverSide []string
			for i := 2; i < pairs; i += 3 {
				if !strings.Contains(before[i], "{name: A, value: b}") && !strings.Contains(before[i], "{name: b, containerPort") {
					serverSide = append(serverSide, before[i])
				}
			}
			if len(serverSide) > 0 {
				s.kubectl(strings.Join(serverSide, "\n---\n"), "apply", "--server-side")
			}
			_, err := s.tryApply(before...)
			s.must(err)
			_, err = s.tryApply(append(after, fresh...)...)
			s.must(err)

			for i := range pairs {
				want, got := s.declarable(fmt.Sprint(f.collection, "/fresh", i)), s.declarable(fmt.Sprint(f.collection, "/aged", i))
				if diff := gocmp.Diff(want, got); diff != "" {
					t.Errorf("pair %d (-fresh +aged):\nA: %s\nB: %s\n%s", i, before[i], after[i], diff)
				}
			}
			s.remove(recordPath)
			s.want(s.plan(after...))
		})
	}
}

// declarable returns an object without its name and what the server assigns.
func (s *site) declarable(path string) any {
	var strip func(value any) any
	strip = func(value any) any {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range []string{"clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort"} {
				delete(value, key)
			}
			for _, child := range value {
				strip(child)
			}
		case []any:
			for _, child := range value {
				strip(child)
			}
		}
		return value
	}
	object := s.get(path).(map[string]any)
	metadata := object["metadata"].(map[string]any)
	object["metadata"], object["status"] = []any{metadata["labels"], metadata["annotations"], metadata["finalizers"]}, nil
	return strip(object)
}
