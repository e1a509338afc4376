---
# Each task fails unless its result is the expected one.
- name: Use a plugin as the user that the host is named after
  hosts: all
  become: true
  become_user: "{{ inventory_hostname }}"
  vars:
    state_file: "{{ work }}/{{ inventory_hostname }}/state.json"
  tasks:
    - name: The first run delivers the plugin
      ensure.core.custom: &port
        kind: ini
        path: "{{ work }}/{{ inventory_hostname }}.ini"
        options: {section: db, key: port, value: 5432}
        state_file: "{{ state_file }}"
      register: result
      failed_when: result is not changed or result is failed

    - name: It also runs with the cache off, and with no standard input
      ensure.core.custom: *port
      vars:
        ensure_cache: false
        ensure_stdin: false
      register: result
      failed_when: result is changed or result is failed

    - name: Drift finds the plugin in the cache
      ensure.core.drift: {state_file: "{{ state_file }}"}
      register: result
      failed_when: result.entries or result.tracked != 1
