# The action plugin of the same name runs this module.

DOCUMENTATION = r"""
module: custom
short_description: Ensure that a setting of a plugin's kind holds
description:
  - Delivers the program C(ensure-kind-KIND) from the controller to the target's cache, and edits a file with it.
  - The variable C(ensure_plugin_path), else the controller's E(ENSURE_PLUGIN_PATH), lists the folders that hold plugins.
    A build for another platform is named C(ensure-kind-KIND_OS_ARCH).
author: The ensure maintainers
attributes:
  async:
    description: Can run in the background.
    support: full
  check_mode:
    description: Reports what would change, and changes nothing.
    support: full
  diff_mode:
    description: Shows what changed.
    support: full
options:
  backup:
    description: Keep the old file beside the new one, as C(NAME.TIMESTAMP~).
    type: bool
  create:
    description: Create the file and its parents if they are missing. True by default.
    type: bool
  group:
    description: The group's name or number.
    type: str
  history:
    description: 'Whose text the history keeps: C(public) for files that anyone may read, C(all) or C(off). The default is C(ENSURE_HISTORY), else C(public). Sensitive text is never kept.'
    type: str
    choices: [public, all, "off"]
  in_place:
    description: Write into the existing inode, so that a container that has the file mounted sees the change. This is not atomic.
    type: bool
  kind:
    description: The plugin's name, such as C(ini).
    type: str
    required: true
  lock_file:
    description: The apply lock. The default is C(LOCK_FILE), else the state file's path plus C(.lock).
    type: str
  lock_timeout:
    description: How long to wait while someone else holds the apply lock, such as C(30s). The default is to fail at once.
    type: str
  manager:
    description: 'Who claims this. The default is the tool in use: C(terraform), C(ansible) or C(cli).'
    type: str
  mode:
    description: The mode, octal (C(0644)) or symbolic (C(u=rw,go=r)), exact whatever the umask. Without it, what exists keeps its own.
    type: raw
  options:
    description: The plugin's own options. If this is not given, they may stand beside the module's.
    type: dict
  owner:
    description: The owner's name or number.
    type: str
  path:
    description: The file. A symlink is followed. A leading C(~) is the home directory.
    type: str
    required: true
    aliases: [dest]
  queue_timeout:
    description: How long to wait for other operations in the same directories. The default is C(60s).
    type: str
  record:
    description: Set to false to work without the state file, and so without claims and drift.
    type: bool
  sensitive:
    description: Keep the file's text out of diffs, warnings and errors. A new file gets mode 0600 unless C(mode) is set.
    type: bool
  state:
    description: C(present) (the default), C(absent) to remove, or C(forgotten) to drop the claim and leave the path alone.
    type: str
    choices: [present, absent, forgotten]
  state_file:
    description: The state file. The default is C(ENSURE_STATE), else C(/var/lib/ensure/state.json) for root and C(~/.local/state/ensure/state.json) for others.
    type: str
  takeover:
    description: Take a claim from another manager instead of failing.
    type: bool
  validate:
    description: A command that must accept the new file before it replaces anything, such as C(sshd -t -f %s). It runs with no shell, and C(%s) is the candidate's path.
    type: str
"""

EXAMPLES = r"""
# ENSURE_PLUGIN_PATH, or the variable ensure_plugin_path, names the
# controller's folder that holds ensure-kind-ini.
- name: Ensure settings of a plugin's kind
  hosts: all
  gather_facts: false
  tasks:
    - name: Raise PHP's memory limit
      ensure.core.custom:
        kind: ini
        path: ~/ensure-example/php.ini
        options:
          section: PHP
          key: memory_limit
          value: 256M

    - name: Set several keys with one write
      ensure.core.batch:
        resources:
          - kind: ini
            path: ~/ensure-example/my.cnf
            options: {section: mysqld, key: max_connections, value: 500}
          - kind: ini
            path: ~/ensure-example/my.cnf
            options: {section: mysqld, key: skip-name-resolve, no_value: true}
"""

RETURN = r"""
backups:
  description: The copies that were made of what was replaced.
  type: list
  elements: str
  returned: success
detail:
  description: What changed, in a few words, or empty.
  type: str
  returned: success
key:
  description: The plugin's name for the setting, such as C([PHP] memory_limit).
  type: str
  returned: success
kind:
  description: The resource's kind.
  type: str
  returned: success
path:
  description: The path, as it was given.
  type: str
  returned: success
sha256:
  description: The digest of the file after the task, or empty if the path is no file.
  type: str
  returned: success
"""
