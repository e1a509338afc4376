---
- name: Keep a service running with its present settings
  hosts: all
  gather_facts: false
  tasks:
    - name: Write the settings
      ensure.core.file:
        path: ~/ensure-example/worker.env
        content: "THREADS=4\n"

    - name: Write the unit
      ensure.core.file:
        path: ~/.config/systemd/user/worker.service
        content: |
          [Service]
          EnvironmentFile=%h/ensure-example/worker.env
          ExecStart=/bin/sleep infinity

          [Install]
          WantedBy=default.target

    - name: Run it, and restart it if it has not seen either file
      ensure.core.service:
        name: worker
        scope: user
        running: true
        enabled: true
        watch:
          - ~/ensure-example/worker.env
          - ~/.config/systemd/user/worker.service
