---
- name: Ensure modes
  hosts: all
  gather_facts: false
  tasks:
    - name: Have a directory to work on
      ensure.core.dir:
        path: ~/ensure-example/keys

    - name: Close it to everyone else
      ensure.core.mode:
        path: ~/ensure-example/keys
        mode: go-rwx
