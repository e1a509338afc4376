terraform import ensure_mode.crontab /etc/crontab
