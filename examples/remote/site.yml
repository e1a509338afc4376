---
- name: Configure the machines that Terraform declared
  hosts: web
  gather_facts: false
  tasks:
    - name: Allow two threads for each worker
      ensure.core.line:
        path: "{{ app_conf }}"
        line: Threads {{ workers * 2 }}

    - name: Check the files of both tools
      ensure.core.drift:
      register: drift
      failed_when: drift.drifted
