groups:
  - name: ensure
    rules:
      - alert: HostHasDrifted
        expr: ensure_drifted_paths > 0
        for: 20m
        annotations:
          summary: "{{ $labels.host }} has {{ $value }} drifted paths"
      - alert: HostIsNotChecked
        expr: ensure_host_checked == 0 or ensure_unchecked_paths > 0
        for: 1h
        annotations:
          summary: "{{ $labels.host }} could not be checked for drift"
      - alert: DriftCheckIsStale
        expr: time() - node_textfile_mtime_seconds{file=~".*ensure.prom"} > 3600 or absent(ensure_host_checked)
        for: 20m
        annotations:
          summary: The fleet's drift check has stopped giving results
