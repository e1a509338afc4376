terraform {
  required_providers {
    ensure = { source = "ensure-suite/ensure" }
  }
}

# Each "host" is a folder, so that the demo needs no machines.
locals {
  hosts = { web1 = "web", web2 = "web", db1 = "db" }
}

resource "ensure_dir" "root" {
  for_each = local.hosts
  path     = abspath("hosts/${each.key}")
  mode     = "0750"
}

resource "ensure_file" "motd" {
  for_each = local.hosts
  path     = "${ensure_dir.root[each.key].path}/motd"
  content  = "Welcome to ${each.key}\n"
}

# Terraform owns one line of app.conf, and the playbook another.
resource "ensure_line" "port" {
  for_each = local.hosts
  path     = "${ensure_dir.root[each.key].path}/app.conf"
  line     = "Port 8080"
}

resource "ensure_host" "this" {
  for_each = local.hosts
  name     = each.key
  groups   = [each.value]
  vars     = { app_root = ensure_dir.root[each.key].path }
}

resource "ensure_group" "prod" {
  name     = "prod"
  children = ["web", "db"]
  vars     = { ansible_connection = "local", log_level = "warn" }
}
