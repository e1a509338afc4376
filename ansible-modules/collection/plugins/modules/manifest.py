# The action plugin of the same name runs this module.

DOCUMENTATION = r"""
module: manifest
short_description: Apply a whole Kubernetes manifest as one named set
description:
  - Applies any number of documents in dependency order, with CRDs and their objects together, by server-side apply.
  - The API server judges what differs. An unchanged object gets no write, and one that leaves the manifest is deleted.
  - The cluster is that of O(host), O(kubeconfig), C(KUBECONFIG) or C(~/.kube/config), on the host that runs the task.
    That host needs neither Python nor kubectl.
author: The ensure maintainers
attributes:
  check_mode:
    description: Reports what would change, by dry runs on the server, and changes nothing.
    support: full
  diff_mode:
    description: Shows each object that changes, and its field paths.
    support: full
  async:
    description: Can run in the background.
    support: full
options:
  name:
    description:
      - The name of the set, of at most 63 lower-case letters, digits, C(-) and C(.).
      - Its members are listed in the ConfigMap C(ensure-set-NAME).
    type: str
    required: true
  state:
    description: With V(absent), the set's members are deleted. The cluster lists them, so no manifest is needed.
    type: str
    choices: [present, absent]
    default: present
  content:
    description:
      - The manifest as YAML or JSON text, or as an object or a list of objects.
      - The C(file) lookup reads a file of the controller without templating it.
      - For a kustomization, give the output of C(kubectl kustomize), as from the C(pipe) lookup.
    type: raw
  paths:
    description: Files, and folders of C(.yaml), C(.yml) and C(.json) files at any depth, on the host of the task.
    type: list
    elements: str
  namespace:
    description:
      - The namespace of the set's ConfigMap, and of objects that declare none.
      - Without it, the ConfigMap is in C(default), and such objects go to the context's namespace, else to C(default).
    type: str
  ignore_fields:
    description:
      - Fields that are set at creation and then left to others.
      - Each is C(PATH) or C(SELECTOR:PATH), such as C(Deployment/web:spec.replicas).
    type: list
    elements: str
  force_conflicts:
    description: Set to false to fail, and not repair, when someone else has changed a declared field.
    type: bool
    default: true
  create_only:
    description: Create the objects that are missing, and neither change nor adopt those that exist.
    type: bool
    default: false
  recreate:
    description:
      - Delete and create again an object whose immutable fields differ.
      - Namespaces, CRDs, volumes and volume claims are never recreated.
    type: bool
    default: false
  recreate_only:
    description:
      - Like O(recreate), but for these objects and no others.
      - Each is C(Kind), C(Kind/name) or C(Kind/namespace/name).
    type: list
    elements: str
  takeover:
    description:
      - Move objects that belong to another set into this one.
      - Also let a manifest that keeps none of the set's members delete its Namespaces, CRDs and volume claims.
    type: bool
    default: false
  prune:
    description: Set to false to leave objects that have left the manifest in the cluster and in the set.
    type: bool
    default: true
  cascade:
    description:
      - Delete a CRD that still has objects which are not the set's, and a Namespace that the set adopted,
        with all that they hold.
    type: bool
    default: false
  wait:
    description: Wait until every object is ready.
    type: bool
    default: false
  timeout:
    description: How long the task may wait in all, for readiness, deletions, CRDs, webhooks and an unreachable server.
    type: str
    default: 5m
  show_values:
    description:
      - Show values beside each changed field and in the server's errors, except those of a Secret.
      - By default only field paths are shown, since any object may hold a secret.
    type: bool
    default: false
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
  lock_file:
    description: The apply lock. The default is C(LOCK_FILE), else the state file's path plus C(.lock).
    type: str
  state_file:
    description: The state file, which here only says where the apply lock is.
    type: str
  lock_timeout:
    description: How long to wait while someone else holds the apply lock, such as V(30s). The default is not to wait.
    type: str
"""

EXAMPLES = r"""
- name: Ensure the shop, and wait until it is ready
  ensure.core.manifest:
    name: shop
    paths: ["{{ playbook_dir }}/manifests"]
    ignore_fields: ["Deployment/web:spec.replicas"]
    wait: true
  delegate_to: localhost

- name: Ensure a templated manifest, from a control plane node
  ensure.core.manifest:
    name: settings
    namespace: shop
    content: "{{ lookup('ansible.builtin.template', 'settings.yaml.j2') }}"
    kubeconfig: /etc/kubernetes/admin.conf

- name: Ensure that a set is gone
  ensure.core.manifest:
    name: legacy-shop
    state: absent
"""

RETURN = r"""
resources:
  description: One entry for each object, in the order of the work. After a failure, those that were done.
  returned: once the options and the manifest are valid
  type: list
  elements: dict
  contains:
    group:
      description: The API group, which is empty for the core group.
      type: str
    kind:
      description: The kind.
      type: str
    namespace:
      description: The namespace, which is empty for a cluster-scoped object.
      type: str
    name:
      description: The name.
      type: str
    action:
      description: V(created), V(updated), V(unchanged), V(deleted), or V(kept) for one that only leaves the set.
      type: str
    changed:
      description: Whether the action is any but V(unchanged).
      type: bool
    drifted:
      description: Whether the cause of the change is in the cluster, and not in the manifest.
      type: bool
    recreated:
      description: Whether the update deleted the object and created it again.
      type: bool
    taken_over:
      description: Whether the update brought an object that existed into the set.
      type: bool
    takes_along:
      description: The numbers of other objects, by kind, that its deletion deletes.
      type: dict
    note:
      description: Why the object is kept, or what else there is to know about its deletion.
      type: str
    fields:
      description: The C(path) of each updated field and, with O(show_values), its C(before) and C(after) as JSON.
      type: list
      elements: dict
summary:
  description: The numbers of C(changed) and C(unchanged) objects.
  returned: once the options and the manifest are valid
  type: dict
"""
