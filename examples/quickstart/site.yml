---
- name: Configure the hosts that Terraform declared
  hosts: prod
  gather_facts: false
  tasks:
    - name: Set the log level
      ensure.core.line:
        path: "{{ app_root }}/app.conf"
        line: LogLevel {{ log_level }}
