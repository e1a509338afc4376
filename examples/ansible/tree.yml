---
- name: Ensure trees
  hosts: all
  gather_facts: false
  tasks:
    - name: Mirror the site from the controller, and leave the uploads alone
      ensure.core.tree:
        path: ~/ensure-example/www
        source: site
        purge: true
        exclude:
          - uploads
          - "*.swp"
        mode: "0644"
        dir_mode: "0755"
