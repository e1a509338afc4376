# Replaces the line whose first word is Port. Destroy puts that line back.
resource "ensure_line" "port" {
  path       = "/etc/ssh/sshd_config"
  line       = "Port 2222"
  region_end = "^Match "
}

# Replaces a commented default too, and stays above the first Match block.
resource "ensure_line" "root_login" {
  path       = "/etc/ssh/sshd_config"
  line       = "PermitRootLogin no"
  regexp     = "^#?PermitRootLogin "
  region_end = "^Match "
}
