---
- name: Watch for drift
  hosts: all
  gather_facts: false
  tasks:
    - name: Have a claim to check
      ensure.core.line:
        path: ~/ensure-example/limits.conf
        line: max_clients = 100

    - name: Fail if anything that Terraform or Ansible wrote has been edited
      ensure.core.drift:
        allow_empty: "{{ ansible_check_mode }}"
      register: report
      failed_when: report is failed or report.drifted
