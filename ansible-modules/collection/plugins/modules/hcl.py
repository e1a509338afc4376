# The action plugin of the same name runs this module.

DOCUMENTATION = r"""
module: hcl
short_description: Ensure a Terraform module call or a .tfvars file
description:
  - Makes a file hold one module call and its outputs or, if its name ends in C(.tfvars), variable values.
  - The code is formatted as C(terraform fmt) would leave it. Text stays text, and is never interpolated.
  - The task owns and claims the whole file. It refuses to replace a file that has other blocks in it.
author: The ensure maintainers
attributes:
  check_mode:
    description: Reports what would change, and changes nothing.
    support: full
  diff_mode:
    description: Shows what changed, unless a sensitive input is involved or the file is removed.
    support: full
options:
  path:
    description: The file, ending in C(.tf), C(.tofu) or C(.tfvars). A leading C(~) is the home directory.
    type: str
    required: true
    aliases: [dest]
  source:
    description:
      - The module's source, which a call requires. A folder is relative to O(path), and is read on the target.
      - Any other source is written unread, with no checks and no outputs, unless O(module_dir) is set.
      - For a C(.tfvars) file, the folder of the configuration to check O(inputs) against, such as C(./).
    type: str
  inputs:
    description: The values to set. Where the module is read, each name and type is checked against its variables.
    type: dict
  name:
    description: The block's label and the prefix of its outputs. The default is the module's name.
    type: str
  module_version:
    description: The version constraint to write. O(source) must be a registry address.
    type: str
  module_dir:
    description: A copy of the module to read when O(source) is not a folder. It is relative to O(path).
    type: str
  dialect:
    description: Whose files to read. The default is C(terraform), unless O(path) or all files end in C(.tofu).
    type: str
    choices: [terraform, opentofu]
  no_outputs:
    description: Write no outputs.
    type: bool
  sensitive_outputs:
    description: Mark every output sensitive.
    type: bool
  short_comments:
    description: Cut descriptions and types to one line each.
    type: bool
  mode:
    description: The file's mode, octal or symbolic. Without it, an existing file keeps its own.
    type: raw
  owner:
    description: The owner's name or number.
    type: str
  group:
    description: The group's name or number.
    type: str
  validate:
    description: A command that must accept the new file first. It runs with no shell, and C(%s) is the file.
    type: str
  backup:
    description: Keep the old file beside the new one.
    type: bool
  sensitive:
    description:
      - Keep the file's text out of diffs, warnings and errors. A new file gets mode 0600 unless O(mode) is set.
      - This is implied when an input that the module marks sensitive or ephemeral is set.
    type: bool
  in_place:
    description: Write into the existing inode. This is not atomic.
    type: bool
  state:
    description: C(present), the default; C(absent) to remove the file; or C(forgotten) to drop only the claim.
    type: str
    choices: [present, absent, forgotten]
  manager:
    description: Who claims the file. The default is C(ansible).
    type: str
  takeover:
    description: Take the claim from another manager, and discard any other code in the file.
    type: bool
  state_file:
    description: The state file. The default is C(ENSURE_STATE), else the user's own.
    type: str
  lock_file:
    description: The apply lock. The default is C(LOCK_FILE), else the state file's path plus C(.lock).
    type: str
  history:
    description: Whose text the history keeps. The default is C(public), for files that anyone may read.
    type: str
    choices: [public, all, "off"]
  lock_timeout:
    description: How long to wait while someone else holds the apply lock. The default is to fail at once.
    type: str
  queue_timeout:
    description: How long to wait for other operations in the same directory. The default is C(60s).
    type: str
  record:
    description: Set to false to work without the state file, and so without claims and drift.
    type: bool
"""

EXAMPLES = r"""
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
"""

RETURN = r"""
path:
  description: The file's absolute path.
  type: str
  returned: when the code could be generated
sha256:
  description: The digest of the file when the task has run.
  type: str
  returned: when the code could be generated
backups:
  description: The copies that O(backup) made.
  type: list
  elements: str
  returned: when the code could be generated
"""
