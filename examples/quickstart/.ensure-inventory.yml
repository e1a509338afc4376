---
version: 1
sources:
  - terraform.tfstate
