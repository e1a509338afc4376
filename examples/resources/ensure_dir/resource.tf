resource "ensure_dir" "uploads" {
  path = "/srv/app/uploads"
  mode = "2775"

  # Users' files outlive this configuration.
  on_destroy = "keep"
}
