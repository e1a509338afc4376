---
# Run it as root, or with --become. The unit is sshd on Red Hat and SUSE: add -e unit=sshd.
- name: Harden sshd
  hosts: all
  gather_facts: false
  vars:
    config: /etc/ssh/sshd_config
    unit: ssh
    settings:
      PermitRootLogin: "no"
      PasswordAuthentication: "no"
      X11Forwarding: "no"
  tasks:
    - name: Set each option, if sshd accepts the result
      ensure.core.line:
        path: "{{ config }}"
        line: "{{ item.key }} {{ item.value }}"
        key: "{{ item.key }}"
        ignore_case: true
        on_multiple: all
        region_end: ^\s*Match\s
        validate: sshd -t -f %s
      loop: "{{ settings | dict2items }}"

    # A task and not a handler: if the play fails before it, the next play reloads.
    - name: Reload sshd if it has not seen the file
      ensure.core.service:
        name: "{{ unit }}"
        running: true
        watch: ["{{ config }}"]
        on_change: reload
