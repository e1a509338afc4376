# With the path alone, the next apply adds the other attributes and writes nothing.
terraform import ensure_tree.site /srv/www
