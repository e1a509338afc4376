name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the compatibility test builds the release
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            /var/tmp/ensure-tools/env
            /var/tmp/ensure-tools/ansible-2.*
          key: tools-${{ hashFiles('environment.yml', '.ci/tools') }}
      # Only root can run every test.
      - run: sudo --preserve-env env "PATH=$PATH" ENSURE_TOOLS=/var/tmp/ensure-tools .ci/run
