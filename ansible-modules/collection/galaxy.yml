---
namespace: ensure
name: core
version: 0.0.0
readme: README.md
description: Files, lines and manifests that are safe to share with Terraform, in one SSH command a task.
authors:
  - The ensure maintainers
license:
  - Apache-2.0
tags:
  - infrastructure
  - linux
  - files
  - drift
  - terraform
build_ignore:
  - "*/__pycache__"
