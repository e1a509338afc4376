# `make dist` builds a snapshot from this; a pushed tag builds a release.
version: 2
project_name: terraform-provider-ensure

before:
  hooks:
    - make release-files VERSION={{ .Version }}

# No suffix: Terraform passes over a pre-release unless it is asked for by name.
snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - &build
    id: provider
    main: ./provider
    binary: terraform-provider-ensure_v{{ .Version }}
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: &platforms [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]
  - {<<: *build, id: ensure, main: ./shared/cmd/ensure, binary: bin/ensure}
  - {<<: *build, id: inventory, main: ./inventory-plugin/cmd/ensure-inventory, binary: bin/ensure-inventory}
  - {<<: *build, id: ini, main: ./examples/plugins/ensure-kind-ini, binary: lib/ensure/plugins/ensure-kind-ini}

archives:
  - id: provider
    ids: [provider]
    formats: [zip]
    name_template: terraform-provider-ensure_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    files:
      - LICENSE
      - {src: bin/release/modules/*, dst: modules}
  # Laid out as a prefix, to be unpacked into ~/.local or /usr/local.
  - id: commands
    ids: [ensure, inventory, ini]
    formats: [tar.gz]
    name_template: ensure_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    builds_info: &root {owner: root, group: root}
    files:
      - {src: LICENSE, dst: share/doc/ensure/LICENSE, info: *root}
      - {src: bin/release/modules/*, dst: lib/ensure/modules, info: *root}
      - {src: bin/release/completions/_*, dst: share/zsh/site-functions, strip_parent: true, info: *root}
      - {src: bin/release/completions/*.bash, dst: share/bash-completion/completions, strip_parent: true, info: *root}
      - {src: bin/release/completions/*.fish, dst: share/fish/vendor_completions.d, strip_parent: true, info: *root}

nfpms:
  - ids: [ensure, inventory, ini]
    package_name: ensure
    file_name_template: ensure_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    formats: [deb, rpm]
    description: Checks before it changes, records who wrote what, and finds drift.
    maintainer: The ensure maintainers
    license: Apache-2.0
    bindir: /usr
    contents:
      - {src: LICENSE, dst: /usr/share/doc/ensure/copyright}
      - {src: bin/release/modules/*, dst: /usr/lib/ensure/modules/}
      - {src: bin/release/completions/*.bash, dst: /usr/share/bash-completion/completions/}
      - {src: bin/release/completions/*.fish, dst: /usr/share/fish/vendor_completions.d/}
      - {src: bin/release/completions/_*, dst: /usr/share/zsh/vendor-completions/, packager: deb}
      - {src: bin/release/completions/_*, dst: /usr/share/zsh/site-functions/, packager: rpm}

# The Terraform Registry wants the sums of the zips and the manifest alone.
checksum:
  ids: [provider]
  name_template: terraform-provider-ensure_{{ .Version }}_SHA256SUMS
  extra_files:
    - glob: bin/release/*_manifest.json

# Skipped by `make dist` and the release workflow unless a key is set.
signs:
  - artifacts: checksum
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]

release:
  github: {owner: ensure-suite, name: terraform-provider-ensure}
  extra_files:
    - glob: bin/release/*_manifest.json
    - glob: bin/release/ensure-core-*.tar.gz

changelog:
  disable: true
