---
- name: Ensure directories
  hosts: all
  gather_facts: false
  tasks:
    - name: Make a directory that its group shares, and its parents
      ensure.core.dir:
        path: ~/ensure-example/app/shared
        mode: "2775"

    - name: Remove an old cache and all that is in it
      ensure.core.dir:
        path: ~/ensure-example/app/old-cache
        state: absent
        recursive: true
