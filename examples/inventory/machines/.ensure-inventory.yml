---
# In this folder: ensure-inventory --graph
version: 1
sources:
  # A project folder goes here just as well.
  - terraform: state.json
    prefer_private_address: true
    group_by:
      - tags.Role
    resources:
      # A type that is not built in.
      vultr_instance:
        name: label
        address: main_ip
        groups: [edge]
        vars:
          region: region
