version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        shared-imports-no-front:
          files: ["**/shared/**"]
          deny:
            - {pkg: github.com/ensure-suite/terraform-provider-ensure/provider, desc: shared imports no front}
            - {pkg: github.com/ensure-suite/terraform-provider-ensure/ansible-modules, desc: shared imports no front}
            - {pkg: github.com/ensure-suite/terraform-provider-ensure/inventory-plugin, desc: shared imports no front}
        terraform-stays-in-the-provider:
          files: ["$all", "!**/provider/**"]
          deny:
            - {pkg: github.com/hashicorp/terraform-plugin, desc: only the provider speaks to Terraform}
        fronts-hold-no-cluster-logic:
          files: ["**/provider/**", "**/ansible-modules/**", "**/shared/cmd/**", "!$test"]
          deny:
            - {pkg: k8s.io/client-go/dynamic, desc: go through shared/manifest}
        product-imports-no-test-code:
          files: ["$all", "!$test", "!**/shared/testlab/**"]
          deny:
            - {pkg: github.com/ensure-suite/terraform-provider-ensure/shared/testlab, desc: testlab is for tests}
  exclusions:
    presets: [comments, std-error-handling]

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
