---
# Each task fails unless its result is the expected one.
- name: Use a plugin from Ansible
  hosts: all
  vars:
    ensure_plugin_path: ["{{ work }}/missing", "{{ plugins }}"]
  tasks:
    - name: Check mode shows the change
      ensure.core.custom: &port
        kind: ini
        path: "{{ work }}/app.ini"
        options: {section: db, key: port, value: 5432}
      check_mode: true
      diff: true
      register: result
      failed_when: "'+port = 5432 ; why' not in result.diff[0].prepared"

    - name: The first run makes it
      ensure.core.custom: *port
      register: result
      failed_when: result is not changed or result.key != '[db] port'

    - name: The same options, beside the module's, change nothing
      ensure.core.custom: {kind: ini, path: "{{ work }}/app.ini", section: db, key: port, value: "5432"}
      register: result
      failed_when: result is changed or result is failed

    - name: The plugin also runs with the cache off
      ensure.core.custom: *port
      vars:
        ensure_cache: false
      register: result
      failed_when: result is changed or result is failed

    - name: Drift delivers the plugin
      ensure.core.drift:
      register: result
      failed_when: result.entries or result.tracked != 1

    - name: Drift with no plugin checks nothing
      ensure.core.drift:
      vars:
        ensure_plugin_path: ""
      register: result
      failed_when: result.unchecked != [work + '/app.ini']

    - name: Drift with no build for the target checks nothing
      ensure.core.drift:
      vars:
        ensure_plugin_path: "{{ work }}/foreign"
      register: result
      failed_when: result.unchecked != [work + '/app.ini']

    - name: Another manager cannot break the claim
      ensure.core.custom: {kind: ini, path: "{{ work }}/app.ini", section: db, key: port, value: 2, manager: other}
      register: result
      failed_when: "'takeover' not in result.msg"

    - name: Someone edits the value
      ansible.builtin.raw: LC_ALL=C sed -i.old s/5432/9/ {{ work }}/app.ini
      changed_when: true

    - name: Drift finds that
      ensure.core.drift:
      register: result
      failed_when: result.paths != [work + '/app.ini']

    - name: A batch repairs it, among built-in kinds
      ensure.core.batch:
        resources:
          - *port
          - {kind: dir, path: "{{ work }}"}
      register: result
      failed_when: "result.summary != {'changed': 1, 'unchanged': 1}"

    - name: Mistakes are explained
      ensure.core.custom: {kind: "{{ item.kind }}", path: "{{ work }}/app.ini", options: {kye: port}}
      vars:
        ensure_plugin_path: "{{ item.folder | default(plugins) }}"
      loop:
        - {kind: ini, says: did you mean "key"}
        - {kind: inni, says: did you mean "ini"}
        - {kind: line, says: use ensure.core.line}
        - {kind: ini, folder: "", says: no plugin folder is set}
        - {kind: ini, folder: "{{ work }}/foreign", says: only for darwin_arm64}
        - {kind: ini, folder: "{{ work }}/open", says: every user can write}
      register: mistakes
      ignore_errors: true

    - name: Each message names the cause
      ansible.builtin.assert:
        that: mistakes.results[index].failed and mistakes.results[index].item.says in mistakes.results[index].msg
      loop: [0, 1, 2, 3, 4, 5]
      loop_control:
        loop_var: index
