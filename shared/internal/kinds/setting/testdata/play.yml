---
- name: Edit settings
  hosts: all
  vars:
    pods: 250
  tasks:
    - name: Preview a change
      ensure.core.setting: {path: "{{ work }}/kubelet.yml", key: maxPods, value: 1}
      check_mode: true
      diff: true
      register: preview
      failed_when: preview is not changed

    - name: Set a templated number
      ensure.core.setting: {path: "{{ work }}/kubelet.yml", key: maxPods, value: "{{ pods }}"}

    - name: Set several keys in one write
      ensure.core.batch:
        resources:
          - {kind: setting, path: "{{ work }}/kubelet.yml", key: [labels, example.com/spot], value: "no"}
          - {kind: setting, path: "{{ work }}/kubelet.yml", key: failSwapOn, value: false}
          - {kind: setting, path: "{{ work }}/kubelet.yml", key: eviction, value: {ratio: 0.5, signals: [memory]}}
          - {kind: setting, path: "{{ work }}/kubelet.yml", key: readOnlyPort, state: absent}

    - name: Find no drift
      ensure.core.drift:
      register: drift
      failed_when: drift.drifted
