resource "ensure_host" "web" {
  for_each = {
    web1 = "192.0.2.11"
    web2 = "192.0.2.12"
  }

  name   = each.key
  groups = ["web"]

  vars = {
    ansible_host = each.value
    ports        = [80, 443]
    tls          = { enabled = true }
  }
}
