defaults: &defaults
    retries: 3
    tls: {verify: yes}
production:
    <<: *defaults
    retries: 5
    hosts:
        - a
staging: *defaults
only:
    <<: *defaults
spare: &spare
    mode: 0644
script: |
    true
