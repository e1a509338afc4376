# Hardens this machine's sshd. For another host, give the provider an ssh attribute.
terraform {
  required_providers {
    ensure = { source = "ensure-suite/ensure" }
  }
}

variable "config" {
  type    = string
  default = "/etc/ssh/sshd_config"
}

variable "unit" {
  type        = string
  default     = "ssh"
  description = "It is sshd on Red Hat and SUSE."
}

variable "settings" {
  type    = map(string)
  default = { PermitRootLogin = "no", PasswordAuthentication = "no", X11Forwarding = "no" }
}

resource "ensure_line" "setting" {
  for_each    = var.settings
  path        = var.config
  line        = "${each.key} ${each.value}"
  key         = each.key
  ignore_case = true
  on_multiple = "all"
  region_end  = "^\\s*Match\\s"
  validate    = "sshd -t -f %s"
}

# One reload, after all the lines. If the apply fails before it, the next one makes it.
resource "ensure_service" "sshd" {
  name       = var.unit
  running    = true
  watch      = [var.config]
  on_change  = "reload"
  depends_on = [ensure_line.setting]
}
