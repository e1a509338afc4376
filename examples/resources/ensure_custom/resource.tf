# Needs the program ensure-kind-ini in one of the provider's plugin_dirs.
resource "ensure_custom" "memory_limit" {
  kind = "ini"
  path = "/etc/php/php.ini"

  options = {
    section = "PHP"
    key     = "memory_limit"
    value   = "512M"
  }
}
