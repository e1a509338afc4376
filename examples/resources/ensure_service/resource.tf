resource "ensure_line" "root_login" {
  path     = "/etc/ssh/sshd_config"
  key      = "PermitRootLogin"
  line     = "PermitRootLogin no"
  validate = "sshd -t -f %s"
}

# Referring to the line puts the reload after it, in the same plan and apply.
resource "ensure_service" "ssh" {
  name      = "ssh"
  running   = true
  enabled   = true
  watch     = [ensure_line.root_login.path]
  on_change = "reload"
}
