---
- name: A playbook that knows nothing of ensure
  hosts: all
  gather_facts: false
  tasks:
    - name: Make the folder
      ansible.builtin.file:
        path: "{{ root }}/app"
        state: directory
        mode: "0755"

    - name: Write the configuration
      ansible.builtin.copy:
        dest: "{{ root }}/app/app.conf"
        content: "Port 8080\n"
        mode: "0644"
