---
- name: Run commands when they are needed
  hosts: all
  gather_facts: false
  tasks:
    - name: Write a list of names
      ensure.core.file:
        path: ~/ensure-example/names
        content: "bob\nalice\n"

    - name: Sort it whenever it has changed, or the result is gone
      ensure.core.command:
        name: sort-names
        argv: [sort, -o, names.sorted, names]
        chdir: ~/ensure-example
        watch: [names]
        creates: names.sorted
