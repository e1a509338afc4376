VERSION ?= 0.1.0
# Where missing tools are installed.
ENSURE_TOOLS ?= $(CURDIR)/.tools
HOST := $(shell go env GOOS)_$(shell go env GOARCH)
# Targets that the collection and `ssh` can reach.
PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
# Targets that can also run the manifest, hcl and custom modules.
FULL_PLATFORMS ?= $(HOST)

export ENSURE_TOOLS
export PATH := $(ENSURE_TOOLS)/env/bin:$(PATH)
export CGO_ENABLED := 0

GOBUILD := go build -trimpath -buildvcs=false -ldflags '-s -w -X main.version=$(VERSION)'
MODULES := $(sort $(PLATFORMS:%=bin/modules/ensure-module_%) bin/modules/ensure-module_$(HOST))
FULL_MODULES := $(sort $(FULL_PLATFORMS:%=bin/modules/ensure-module-full_%) bin/modules/ensure-module-full_$(HOST))
PROVIDER := ensure-suite/ensure/$(VERSION)/$(HOST)
COLLECTION := bin/collections/ansible_collections/ensure/core

.PHONY: build providers collections demo test lint bench clean FORCE

build: bin/ensure bin/ensure-inventory bin/ensure-module bin/ensure-module-full providers collections

bin/ensure: $(MODULES) FORCE
	$(GOBUILD) -o $@ ./shared/cmd/ensure

bin/ensure-inventory: FORCE
	$(GOBUILD) -o $@ ./inventory-plugin/cmd/ensure-inventory

bin/ensure-module bin/ensure-module-full: bin/%: bin/modules/%_$(HOST)
	ln -f $< $@ 2>/dev/null || test $< -ef $@

# The stem is PROGRAM_OS_ARCH.
bin/modules/%: FORCE
	GOOS=$(word 2,$(subst _, ,$*)) GOARCH=$(word 3,$(subst _, ,$*)) $(GOBUILD) -o $@ ./ansible-modules/cmd/$(word 1,$(subst _, ,$*))

providers: $(MODULES)
	$(GOBUILD) -o bin/providers/registry.terraform.io/$(PROVIDER)/terraform-provider-ensure_v$(VERSION) ./provider
	mkdir -p bin/providers/registry.terraform.io/$(PROVIDER)/modules
	cp -pf $(MODULES) bin/providers/registry.terraform.io/$(PROVIDER)/modules/
	rm -rf bin/providers/registry.opentofu.org
	cp -Rp bin/providers/registry.terraform.io bin/providers/registry.opentofu.org

collections: $(MODULES) $(FULL_MODULES)
	ansible-modules/assemble $(VERSION) $(COLLECTION) $^

demo:
	@.ci/tools terraform ansible-playbook
	@$(MAKE) --no-print-directory -s bin/ensure bin/ensure-inventory providers collections PLATFORMS=$(HOST)
	@examples/quickstart/demo

test:
	@.ci/tools
	$(MAKE) build
	ENSURE_BIN=$(CURDIR)/bin go test -trimpath -count=1 -timeout 40m ./...

lint:
	@.ci/tools golangci-lint ruff mypy
	GOFLAGS=-trimpath golangci-lint run ./...
	ruff check .
	ruff format --check .
	mypy

bench:
	@.ci/tools
	$(MAKE) build
	ENSURE_BIN=$(CURDIR)/bin go test -trimpath -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x -timeout 3h ./examples/benchmarks

clean:
	rm -rf bin dist
