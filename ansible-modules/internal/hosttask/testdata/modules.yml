# The prose of each module's page. Options come from the tables in Go, and
# examples from examples/ansible.
modules:
  dir:
    short_description: Ensure that a directory exists
    description:
      - Creates a directory and its parents, and sets the mode and owner of the directory itself.
      - Anything else at the path is an error, and is never replaced.
  file:
    short_description: Ensure that a file has exactly this content
    description:
      - Writes a file atomically and durably, and keeps its metadata. A file that is already right is not written.
      - O(source) is on the controller, and is found and decrypted as for M(ansible.builtin.copy).
  line:
    short_description: Ensure that a line is in a file exactly once
    description:
      - Replaces the line that has the same key or matches O(regexp), and otherwise adds the line. Every other byte of the file stays as it was.
      - Several matching lines are an error unless O(on_multiple) says what to do.
      - With O(state=absent), removes the exact line, or every line that O(key) or O(regexp) matches.
  block:
    short_description: Ensure that text stands between two markers in a file
    description:
      - Adds, replaces or removes a marked block. Every other byte of the file stays as it was.
  mode:
    short_description: Ensure the mode and owner of an existing path
    description:
      - Sets the mode, owner or group of a file or directory. A missing path is an error.
  link:
    short_description: Ensure that a symlink points at a target
    description:
      - Creates a symlink, or switches one atomically. Anything else at the path is an error, and is never replaced.
  tree:
    short_description: Ensure that a directory mirrors another
    description:
      - Makes O(path) hold what is inside O(source), with or without a trailing slash. Drift is reported file by file.
      - O(source) is on the controller, and is found and decrypted as for M(ansible.builtin.copy).
  batch:
    short_description: Ensure many resources in one task
    description:
      - Checks the whole list before the first write, then reads and writes each file once.
      - A file is judged by its end result, and two entries that fight over one key are an error.
    returns:
      resources:
        description: One result for each resource, in order, with C(changed) and the keys that M(ensure.core.line) returns.
        type: list
        elements: dict
      summary:
        description: How many resources are C(changed) and C(unchanged).
        type: dict
  drift:
    short_description: Report the recorded claims that no longer hold
    description:
      - Reads every path in the state file, whichever tool claimed it, and changes nothing. Drift does not fail the task.
      - With no state file it warns, and RV(tracked) is 0.
    returns:
      drifted:
        description: Whether any claim no longer holds.
        type: bool
      paths:
        description: The paths that have drifted.
        type: list
        elements: str
      unchecked:
        description: The paths that could not be judged. Each also draws a warning.
        type: list
        elements: str
      entries:
        description: Each finding, with its C(path), C(status), C(reason), C(manager), C(kind) and C(key).
        type: list
        elements: dict
      tracked:
        description: How many paths were checked.
        type: int

# What a module returns unless it says otherwise.
returns:
  kind:
    description: The resource's kind.
    type: str
  path:
    description: The path, as it was given.
    type: str
  key:
    description: The part of the file that a line or block owns, or empty.
    type: str
  detail:
    description: What changed, in a few words, or empty.
    type: str
  sha256:
    description: The digest of the file after the task, or empty if it is sensitive or no file.
    type: str
  matches:
    description: How many lines a line's key or pattern found.
    type: int
  replaced:
    description: The lines that went, unless the resource is sensitive.
    type: list
    elements: str
  backups:
    description: The copies that were made of what was replaced.
    type: list
    elements: str
