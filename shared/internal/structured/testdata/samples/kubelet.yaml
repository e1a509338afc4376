# The kubelet's settings.
---
apiVersion: kubelet.config.k8s.io/v1beta1
authentication:   # who may call
  anonymous:
    enabled: false

  # The cluster's own authority.
  x509:
    clientCAFile: '/etc/kubernetes/pki/ca.crt'  # from kubeadm
clusterDNS:
- 10.96.0.10 # first
# A spare.
- "10.96.0.11"
featureGates: {}  # none yet
logging:
  # format: json
limits: {cpu: 1, memory: 2Gi}
labels: {
  zone: é, # where
  rack: b # which
}
taints:
- key: a
  effect: NoSchedule
- [x, y: 1]
-
"quoted key": &unused !!str 12
motd: |
  Hello
  # not a comment

  world
folded: >-  # joined
  one
  two
long: one
  two
kept: |+
  text

maxPods: 110
# The end.
