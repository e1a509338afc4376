---
- name: Ensure files
  hosts: all
  gather_facts: false
  tasks:
    - name: Write a file from text
      ensure.core.file:
        path: ~/ensure-example/motd
        content: "Welcome to {{ inventory_hostname }}.\n"
        mode: "0644"

    - name: Copy a script from the controller, if it parses
      ensure.core.file:
        path: ~/ensure-example/bin/healthcheck
        source: healthcheck.sh
        mode: "0755"
        validate: /bin/sh -n %s

    - name: Write a secret, and keep it out of diffs
      ensure.core.file:
        path: ~/ensure-example/token
        content: "{{ api_token | default('change-me') }}"
        sensitive: true
