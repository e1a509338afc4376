---
# ENSURE_PLUGIN_PATH, or the variable ensure_plugin_path, names the
# controller's folder that holds ensure-kind-ini.
- name: Ensure settings of a plugin's kind
  hosts: all
  gather_facts: false
  tasks:
    - name: Raise PHP's memory limit
      ensure.core.custom:
        kind: ini
        path: ~/ensure-example/php.ini
        options:
          section: PHP
          key: memory_limit
          value: 256M

    - name: Set several keys with one write
      ensure.core.batch:
        resources:
          - kind: ini
            path: ~/ensure-example/my.cnf
            options: {section: mysqld, key: max_connections, value: 500}
          - kind: ini
            path: ~/ensure-example/my.cnf
            options: {section: mysqld, key: skip-name-resolve, no_value: true}
