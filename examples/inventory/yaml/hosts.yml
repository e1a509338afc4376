---
prod:
  vars:
    http_port: 80
  children:
    web:
      hosts:
        web[1:2]:
    db:
      hosts:
        db1:
          ansible_host: 192.0.2.21
