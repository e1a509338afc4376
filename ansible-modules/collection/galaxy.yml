namespace: ensure
name: core
version: 0.0.0
readme: README.md
authors:
  - The ensure maintainers
license:
  - Apache-2.0
