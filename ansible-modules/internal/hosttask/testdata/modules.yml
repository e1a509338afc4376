# The prose of the modules that are no kind. That of a kind comes from the
# registry, options from the tables in Go, and examples from examples/ansible.
modules:
  batch:
    short_description: Ensure many resources in one task
    description:
      - Checks the whole list before the first write, then reads and writes each file once.
      - A file is judged by its end result, and two entries that conflict over one key are an error.
      - A service or a command takes effect in its turn, and the files between two such entries are written together. A failure stops the task, and what the earlier entries did stays.
    returns:
      resources:
        description: One result for each resource, in order, with C(changed) and the keys that the module of its kind returns.
        type: list
        elements: dict
      summary:
        description: How many resources are C(changed) and C(unchanged).
        type: dict
  drift:
    short_description: Report the recorded claims that no longer hold
    description:
      - Reads every path in the state file, whichever tool claimed it, and changes nothing. Drift does not fail the task.
      - It fails if it would check nothing, unless O(allow_empty) is set.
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
  template:
    short_description: Ensure that a file holds what a template renders
    description:
      - Renders O(source) on the controller with the search path and the variables of M(ansible.builtin.template), and writes the result as M(ensure.core.file) does.
      - An empty result is an empty file.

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

# What a kind returns that has no path, and what it adds if it runs a program.
actions:
  kind:
    description: The resource's kind.
    type: str
  name:
    description: The name, as it was given.
    type: str
  detail:
    description: What was done and why, in a few words, or empty.
    type: str
  effects:
    description: What was done or tried, as verbs such as C(restart) and C(run).
    type: list
    elements: str
output:
  stdout:
    description: The last 64 KB of the standard output, or empty if the command did not run or is sensitive.
    type: str
  stderr:
    description: The same of the standard error.
    type: str
  rc:
    description: The exit code, or 0 if the command did not run, or -1 if a signal ended it.
    type: int
