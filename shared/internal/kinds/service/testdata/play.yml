---
- name: A reload outlives a failed task
  hosts: all
  tasks:
    - name: Start the unit
      ensure.core.service: &app
        name: app
        running: true
        watch: ["{{ work }}/app.conf"]
        on_change: reload

    - name: Change the file, and fail before the reload
      ensure.core.batch:
        resources:
          - {kind: file, path: "{{ work }}/app.conf", content: two}
          - {kind: command, name: fails, shell: "echo $WORD; exit 3", environment: {WORD: oops}, triggers: 1}
          - {kind: service, <<: *app}
      register: batch
      failed_when: false

    - name: Look for drift
      ensure.core.drift:
      register: found

    - name: Reload
      ensure.core.service: *app
      register: reloaded

    - name: Check the results
      ansible.builtin.assert:
        that:
          - batch.resources | map(attribute="changed") | list == [true, false, false]
          - batch.resources[1].rc == 3 and batch.resources[1].stdout == "oops"
          - "'stopped after entry 1 of 3' in batch.msg"
          - found.paths == ["service:app.service"]
          - reloaded.effects == ["reload"]
