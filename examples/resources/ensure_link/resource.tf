# A new target is switched to atomically.
resource "ensure_link" "current" {
  path   = "/srv/app/current"
  target = "releases/1.4.0"
}
