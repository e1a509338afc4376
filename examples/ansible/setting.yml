---
- name: Ensure settings
  hosts: all
  gather_facts: false
  tasks:
    - name: Limit Docker's logs
      ensure.core.setting:
        path: ~/ensure-example/daemon.json
        key: log-opts.max-size
        value: 10m

    - name: Give a list to a key whose names hold dots
      ensure.core.setting:
        path: ~/ensure-example/config.toml
        key: [plugins, io.containerd.grpc.v1.cri, registry, mirrors, docker.io, endpoint]
        value: [https://mirror.example.com]

    - name: Restart a unit when it fails
      ensure.core.setting:
        path: ~/ensure-example/app.service.d/override.conf
        key: Service.Restart
        value: on-failure
