---
requires_ansible: ">=2.16.0"
action_groups:
  # The modules that take state_file, lock_file, lock_timeout, queue_timeout and record.
  host:
    - batch
    - block
    - custom
    - dir
    - drift
    - file
    - hcl
    - line
    - link
    - mode
    - tree
