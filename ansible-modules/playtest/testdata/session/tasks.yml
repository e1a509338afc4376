- {name: probe, probe: }
- {name: probe again, probe: }
- name: environment
  probe:
  environment: {GREETING: "it's $HOME", TZ: EST5, LC_ALL: C}
- {name: exit code, probe: {end: exit}}
- {name: signal, probe: {end: signal}}
- {name: template, template: {src: greeting.j2, dest: "{{ out }}/greeting"}, diff: true}
- {name: check and diff, ansible.builtin.lineinfile: {path: "{{ out }}/greeting", line: more}, check_mode: true, diff: true}
- {name: command, shell: "cat; echo é; echo err >&2; exit 4", args: {stdin: given}}
- {name: no_log, command: echo sesame, no_log: true}
- {name: raw, raw: echo raw}
