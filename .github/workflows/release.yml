name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the tools
        run: |
          .ci/tools goreleaser ansible-playbook
          echo "$PWD/.tools/env/bin" >>"$GITHUB_PATH"
      - name: Build, sign if there is a key, and publish
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
        run: |
          if [ -z "$GPG_PRIVATE_KEY" ]; then
            goreleaser release --clean --skip sign
          else
            gpg --batch --import <<<"$GPG_PRIVATE_KEY"
            GPG_FINGERPRINT=$(gpg --list-secret-keys --with-colons | awk -F: '$1 == "fpr" { print $10; exit }')
            export GPG_FINGERPRINT
            goreleaser release --clean
          fi
