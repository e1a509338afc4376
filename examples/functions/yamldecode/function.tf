# Share a vars file with Ansible, and get the values that a playbook gets.
locals {
  web = provider::ensure::yamldecode(file("${path.module}/group_vars/web.yml"), "ansible")
}

# The file says 10_000_000, which the built-in yamldecode takes for a string.
output "max_upload_bytes" {
  value = local.web.max_upload_bytes # 10000000
}
