terraform import ensure_service.ssh ssh
