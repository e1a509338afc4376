# Run once through stock Ansible and once through the session; the two must agree.
- hosts: all
  ignore_errors: true
  vars:
    out: "{{ work }}/out"
  tasks:
    - {import_tasks: tasks.yml, vars: {ansible_pipelining: true}}
    - {import_tasks: tasks.yml, vars: {ansible_pipelining: false}}
    - {name: litter, probe: {litter: "{{ out }}"}}
    - {name: upload, copy: {src: "{{ work }}/large", dest: "{{ out }}/large", mode: preserve}}
    - {name: download, fetch: {src: "{{ out }}/large", dest: "{{ out }}/fetched", flat: true}}
    - {name: async, command: echo later, async: 60, poll: 1}
    - {name: start-up file, raw: "echo 'export PATH=/first:$PATH; umask 027' >>~/.bashrc"}
    - {name: after the start-up file, probe: }
    - {name: wrapped, probe: , vars: {ansible_python_interpreter: "{{ work }}/python3"}}
    - {name: no interpreter, ping: , vars: {ansible_python_interpreter: /nowhere/python3}}
    - {name: unreachable, ping: , vars: {ansible_ssh_extra_args: "-o ControlPath=none -o ProxyCommand=false"}, ignore_unreachable: true}
