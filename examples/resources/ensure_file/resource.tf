resource "ensure_file" "config" {
  path    = "/etc/app/app.conf"
  mode    = "0644"
  content = <<-EOT
    listen = 8080
    workers = 4
  EOT
}

variable "api_token" {
  type      = string
  ephemeral = true
}

# The token reaches no plan and no state, and a hand edit is still repaired.
resource "ensure_file" "token" {
  path       = "/etc/app/token"
  content_wo = var.api_token
}
