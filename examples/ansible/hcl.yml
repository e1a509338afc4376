---
- name: Write Terraform code from Ansible's variables
  hosts: localhost
  gather_facts: false
  vars:
    web_servers: 3
    team: shop
  tasks:
    - name: Ensure the call of a module that lies beside the file
      ensure.core.hcl:
        path: "{{ playbook_dir }}/web.tf"
        name: web
        source: ./modules/instances
        inputs:
          instance_type: t3.small
          instance_counts: "{{ web_servers }}"

    - name: Ensure a variables file
      ensure.core.hcl:
        path: "{{ playbook_dir }}/terraform.tfvars"
        mode: "0640"
        inputs:
          tags:
            team: "{{ team }}"
