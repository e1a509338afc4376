---
- name: Ensure symlinks
  hosts: all
  gather_facts: false
  tasks:
    - name: Point at the current release, switching atomically
      ensure.core.link:
        path: ~/ensure-example/current
        target: releases/1.4.2
