terraform import ensure_file.config /etc/app/app.conf
