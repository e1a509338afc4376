# After `terraform apply`:
#
#   ensure-inventory init .
#   ansible-inventory -i ensure-inventory --graph

terraform {
  required_providers {
    ensure = { source = "ensure-suite/ensure" }
  }
}

resource "ensure_host" "web" {
  count = 2

  name   = "web${count.index + 1}"
  groups = ["web"]
  vars   = { ansible_host = cidrhost("192.0.2.0/24", 11 + count.index) }
}

resource "ensure_group" "prod" {
  name     = "prod"
  children = ["web"]
  vars     = { http_port = 80 }
}
