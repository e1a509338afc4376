terraform import ensure_dir.uploads /srv/app/uploads
