# The action plugin of the same name runs this module.

DOCUMENTATION = r"""
module: object_info
short_description: Read a live Kubernetes object, and wait for a field or a condition
description:
  - Returns any object of the cluster with its status, such as a Service with its address. It changes nothing.
  - A Secret comes with its values, so give such a task C(no_log).
  - The cluster is chosen as for M(ensure.core.manifest).
author: The ensure maintainers
attributes:
  check_mode:
    description: Reads the object as it is, without waiting, since earlier tasks have changed nothing.
    support: full
  diff_mode:
    description: There is nothing to show.
    support: none
  async:
    description: Can run in the background.
    support: full
options:
  api_version:
    description: The object's C(apiVersion), such as V(v1) or V(apps/v1).
    type: str
    required: true
  kind:
    description: The object's kind, such as V(Service).
    type: str
    required: true
  name:
    description: The object's name.
    type: str
    required: true
  namespace:
    description: The object's namespace. The default is that of the context, else C(default).
    type: str
  wait_for:
    description:
      - What must all hold before the object is returned.
      - Each is V(exists), V(ready), C(condition=TYPE), C(condition=TYPE=STATUS),
        the path of a field that must have a value, or C(PATH=VALUE).
    type: list
    elements: str
  timeout:
    description: How long to wait for that, and for a server that does not answer.
    type: str
    default: 5m
  kubeconfig:
    description: The path of a kubeconfig file.
    type: str
  context:
    description: The context to use, in place of the current one.
    type: str
  in_cluster:
    description: Use the cluster and the service account of the Pod that the task runs in.
    type: bool
    default: false
  host:
    description: The URL of the API server. With it, no kubeconfig file is read.
    type: str
  token:
    description: A bearer token for O(host).
    type: str
  cluster_ca_certificate:
    description: The PEM certificates that the certificate of O(host) is checked against.
    type: str
  client_certificate:
    description: A PEM client certificate for O(host).
    type: str
  client_key:
    description: The PEM key of O(client_certificate).
    type: str
  tls_server_name:
    description: The name to expect in the certificate of O(host), if it is not that of the URL.
    type: str
  insecure:
    description: Do not check the certificate of O(host).
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Wait for the shop's address
  ensure.core.object_info:
    api_version: v1
    kind: Service
    namespace: shop
    name: web
    wait_for: ["status.loadBalancer.ingress[0].ip"]
  register: web
  delegate_to: localhost
"""

RETURN = r"""
exists:
  description: Whether the object exists. With O(wait_for), the task fails if it does not come to.
  returned: success
  type: bool
object:
  description: The object, without C(managedFields) and the last-applied annotation.
  returned: when it exists
  type: dict
"""
