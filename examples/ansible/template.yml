---
- name: Ensure files from templates
  hosts: all
  gather_facts: false
  tasks:
    - name: Render the app's settings
      ensure.core.template:
        path: ~/ensure-example/rendered.conf
        source: app.conf.j2
        mode: "0644"
      vars:
        ports: [80, 443]
