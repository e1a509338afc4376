output "port_in_ansible" {
  value = provider::ensure::yaml_scalar("22:22", "ansible") # 1342
}

# Refuse a value that would change when a template writes it without quotes.
variable "release" {
  type    = string
  default = "1.10.2"

  validation {
    condition     = provider::ensure::yaml_scalar(var.release, "ansible") == var.release
    error_message = "Ansible would not read this release as text."
  }
}
