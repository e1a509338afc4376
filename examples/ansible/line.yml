---
- name: Ensure lines
  hosts: all
  gather_facts: false
  tasks:
    - name: Set the port, replacing any line that starts with Port
      ensure.core.line:
        path: ~/ensure-example/sshd_config
        line: Port 2222

    - name: Replace a setting even where it is commented out, but not in a Match block
      ensure.core.line:
        path: ~/ensure-example/sshd_config
        regexp: '^#?\s*PermitRootLogin\b'
        line: PermitRootLogin no
        region_end: '^Match '
        ignore_case: true
        on_multiple: all

    - name: Add a name server beside the others
      ensure.core.line:
        path: ~/ensure-example/resolv.conf
        line: nameserver 192.0.2.53
        match: exact

    - name: Remove a setting, whatever its value
      ensure.core.line:
        path: ~/ensure-example/sshd_config
        key: Protocol
        state: absent
