data "ensure_file" "sshd_config" {
  path = "/etc/ssh/sshd_config"
  # On a new machine, add ssh, and wait for the file to be written.
  wait = "5m"
}

output "sshd_config_sha256" {
  value = data.ensure_file.sshd_config.sha256
}
