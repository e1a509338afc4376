# Try it on a copy of this folder:
#   ssh-keygen -t ed25519 -N '' -f host_key
#   ensure apply harden.yml --diff
# On a host, the path is /etc/ssh/sshd_config, and validate needs no -h.
# main.tf and site.yml do the like on a host, and then reload its sshd.
resources:
  - &global
    kind: line
    path: sshd_config
    line: PermitRootLogin no
    ignore_case: true # finds the lower-case duplicate
    on_multiple: all # and collapses the two
    region_end: ^\s*Match\s # neither matches nor appends inside a Match block
    validate: sshd -T -h host_key -f %s
  - {<<: *global, line: PasswordAuthentication no}
  - {<<: *global, line: X11Forwarding no}
  - {<<: *global, line: MaxAuthTries 3}
  - <<: *global
    line: "    AllowTcpForwarding no"
    region_start: ^Match User backup$
