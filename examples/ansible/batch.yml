---
- name: Ensure many things at once
  hosts: all
  gather_facts: false
  tasks:
    - name: Lay out the app in one command
      ensure.core.batch:
        resources:
          - kind: dir
            path: ~/ensure-example/service
            mode: "0750"
          - kind: file
            path: ~/ensure-example/service/healthcheck
            source: healthcheck.sh
            mode: "0755"
          - kind: line
            path: ~/ensure-example/service/app.conf
            line: workers = 4
          - kind: line
            path: ~/ensure-example/service/app.conf
            line: port = 8080
      register: layout

    - name: Name what changed
      ansible.builtin.debug:
        msg: "{{ layout.resources | selectattr('changed') | map(attribute='path') | unique }}"
