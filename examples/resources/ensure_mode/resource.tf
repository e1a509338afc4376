# The package owns the content. Destroy restores the old mode.
resource "ensure_mode" "crontab" {
  path = "/etc/crontab"
  mode = "0600"
}
