terraform import ensure_link.current /srv/app/current
