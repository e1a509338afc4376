---
- name: Apply a manifest to the cluster of the current kubeconfig context
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Ensure the shop's namespace and service account
      ensure.core.manifest:
        name: shop
        content: |
          apiVersion: v1
          kind: Namespace
          metadata:
            name: shop
          ---
          apiVersion: v1
          kind: ServiceAccount
          metadata:
            name: web
            namespace: shop

    - name: Ensure the shop's settings, written in the playbook's own YAML
      ensure.core.manifest:
        name: settings
        namespace: shop
        content:
          - apiVersion: v1
            kind: ConfigMap
            metadata:
              name: settings
            data:
              currency: "{{ shop_currency | default('EUR') }}"

    - name: Ensure that a retired set is gone
      ensure.core.manifest:
        name: legacy-shop
        state: absent
