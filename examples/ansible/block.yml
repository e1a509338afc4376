---
- name: Ensure blocks
  hosts: all
  gather_facts: false
  tasks:
    - name: List the cluster's hosts
      ensure.core.block:
        path: ~/ensure-example/hosts
        name: cluster
        content: |
          192.0.2.11 web1
          192.0.2.12 web2

    - name: Use a marker that suits the file
      ensure.core.block:
        path: ~/ensure-example/banner.html
        marker: "<!-- {mark} notice -->"
        content: <p>Maintenance is on Sundays.</p>
