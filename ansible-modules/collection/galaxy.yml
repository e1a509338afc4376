---
namespace: ensure
name: core
version: 0.0.0
readme: README.md
description: Faster playbooks with drift detection, and files, services and manifests that are safe to share with Terraform.
repository: https://github.com/ensure-suite/terraform-provider-ensure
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
