# Terraform puts files on machines over SSH and declares them as hosts. A playbook then adds to them:
#
#   terraform init
#   terraform apply -var 'machines={web1="web1.example.com"}'
#   ensure-inventory init .
#   ansible-playbook -i ensure-inventory site.yml

terraform {
  required_providers {
    ensure = { source = "ensure-suite/ensure" }
  }
}

variable "machines" {
  description = "Each machine's address by its name. In a real project, these come from the machines' own resources."
  type        = map(string)
}

variable "app_root" {
  type    = string
  default = "/srv/app"
}

variable "sudo" {
  type    = bool
  default = true
}

variable "ssh_config" {
  description = "An ssh_config file to use in place of your own."
  type        = string
  default     = null
}

provider "ensure" {
  ssh = { sudo = var.sudo, config_file = var.ssh_config }
}

resource "ensure_tree" "site" {
  for_each = var.machines
  ssh      = { host = each.value }
  path     = "${var.app_root}/site"
  source   = "${path.module}/site"
}

# Terraform owns this line of app.conf, and the playbook another.
resource "ensure_line" "root" {
  for_each = var.machines
  ssh      = { host = each.value }
  path     = "${var.app_root}/app.conf"
  line     = "DocumentRoot ${ensure_tree.site[each.key].path}"
}

resource "ensure_host" "web" {
  for_each = var.machines
  name     = each.key
  groups   = ["web"]
  vars = {
    ansible_host = each.value
    # Both tools work as one user, and so share a state file.
    ansible_become          = var.sudo
    ansible_ssh_common_args = var.ssh_config == null ? "" : "-F '${var.ssh_config}'"
    app_conf                = ensure_line.root[each.key].path
    workers                 = 4
  }
}
