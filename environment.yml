# The tools that `make demo`, `make test`, `make lint` and `make bench` install.
# .ci/tools reads each comment: the program that the package gives.
name: ensure
channels:
  - conda-forge
dependencies:
  - python=3.12 # python3
  - terraform=1.15 # terraform
  - opentofu=1.11 # tofu
  - ansible-core=2.20 # ansible-playbook
  - ansible-lint # ansible-lint
  - openssh # sshd
  - golangci-lint=2.12 # golangci-lint
  - ruff=0.16 # ruff
  - mypy=1.20 # mypy
  - kubernetes-server=1.34 # kube-apiserver
  - kubernetes-client=1.34 # kubectl
  - etcd # etcd
  - goreleaser=2.11 # goreleaser
  - actionlint # actionlint
  - yamllint # yamllint
  - terraform-provider-local
  - terraform-provider-kubernetes
