resource "ensure_block" "cluster" {
  path    = "/etc/hosts"
  name    = "cluster"
  content = <<-EOT
    192.0.2.11 db1
    192.0.2.12 db2
  EOT
}
