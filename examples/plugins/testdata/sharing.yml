---
# Each task fails unless its result is the expected one.
- name: Edit a file in which another manager claims an ini key
  hosts: all
  vars:
    ensure_plugin_path: "{{ plugins }}"
  tasks:
    - name: A line task cannot break the claim
      ensure.core.line: {path: "{{ work }}/app.ini", line: port = 1}
      register: result
      failed_when: "'which this change would break' not in result.msg"

    - name: A batch with no plugin is refused
      ensure.core.batch: &user
        resources: [{kind: line, path: "{{ work }}/app.ini", line: user = app}]
      vars:
        ensure_plugin_path: ""
      register: result
      failed_when: "'needs ensure-kind-ini' not in result.msg"

    - name: With the plugin, it shares the file
      ensure.core.batch: *user

    - name: But it cannot break the claim
      ensure.core.batch:
        resources: [{kind: line, path: "{{ work }}/app.ini", line: port = 1}]
      register: result
      failed_when: "'which this change would break' not in result.msg"
