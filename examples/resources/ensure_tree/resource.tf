resource "ensure_tree" "site" {
  path     = "/srv/www"
  source   = "${path.module}/site"
  mode     = "0644"
  dir_mode = "0755"

  # Remove what the source lacks, but for the cache.
  purge   = true
  exclude = ["cache"]
}
