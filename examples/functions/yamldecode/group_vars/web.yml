---
max_upload_bytes: 10_000_000
gzip: yes
release: "1.10"
