VERSION ?= 0.2.0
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

LINK_FLAGS := -s -w -X main.version=$(VERSION)
GOBUILD = go build -trimpath -buildvcs=false -ldflags '$(LINK_FLAGS)'
MODULES := $(sort $(PLATFORMS:%=bin/modules/ensure-module_%) bin/modules/ensure-module_$(HOST))
FULL_MODULES := $(sort $(FULL_PLATFORMS:%=bin/modules/ensure-module-full_%) bin/modules/ensure-module-full_$(HOST))
PROVIDER := ensure-suite/ensure/$(VERSION)/$(HOST)
COLLECTION := bin/collections/ansible_collections/ensure/core

# Terraform, OpenTofu and Ansible look in the last two whatever PREFIX is.
PREFIX ?= $(HOME)/.local
TERRAFORM_PLUGINS ?= $(HOME)/.terraform.d/plugins
ANSIBLE_COLLECTIONS ?= $(HOME)/.ansible/collections
INSTALLED := $(addprefix $(DESTDIR), \
	$(PREFIX)/bin/ensure $(PREFIX)/bin/ensure-inventory $(PREFIX)/lib/ensure \
	$(foreach registry,terraform.io opentofu.org,$(TERRAFORM_PLUGINS)/registry.$(registry)/$(PROVIDER)) \
	$(ANSIBLE_COLLECTIONS)/ansible_collections/ensure/core)

# make splits a path at white space, and would remove whatever the first half names.
ifneq ($(filter install uninstall,$(MAKECMDGOALS)),)
$(foreach name,DESTDIR PREFIX TERRAFORM_PLUGINS ANSIBLE_COLLECTIONS, \
	$(if $(word 2,x$($(name))x),$(error $(name) is "$($(name))"; give a path with no white space)))
endif

.PHONY: build providers collections demo test race test-arm64 lint bench docs install uninstall dist release-files clean FORCE

build: bin/ensure bin/ensure-inventory bin/ensure-module bin/ensure-module-full bin/plugins/ensure-kind-ini providers collections

bin/ensure: $(MODULES) FORCE
	$(GOBUILD) -o $@ ./shared/cmd/ensure

bin/ensure-inventory: FORCE
	$(GOBUILD) -o $@ ./inventory-plugin/cmd/ensure-inventory

bin/plugins/%: FORCE
	$(GOBUILD) -o $@ ./examples/plugins/$*

bin/ensure-module bin/ensure-module-full: bin/%: bin/modules/%_$(HOST)
	ln -f $< $@ 2>/dev/null || test $< -ef $@

# ensure-module must stay under 8 MB, so its functions are not padded, and only
# those of the packages that do most of its work are inlined.
HOT := runtime internal/... sync/... crypto/... math/bits bytes strings unicode/utf8 \
	./shared/internal/text github.com/dlclark/regexp2/v2
bin/modules/ensure-module_%: LINK_FLAGS += -funcalign=4
bin/modules/ensure-module_%: GOBUILD += -gcflags=all=-l $(HOT:%=-gcflags=%=)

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
	@.ci/tools $(or $(TERRAFORM),terraform) ansible-playbook
	@$(MAKE) --no-print-directory -s bin/ensure bin/ensure-inventory providers collections PLATFORMS=$(HOST)
	@examples/quickstart/demo

# gotestsum ends by listing what failed, and what was skipped and why.
test:
	@.ci/tools
	$(MAKE) build
	ENSURE_BIN='$(CURDIR)/bin' go tool -modfile=.ci/test.mod gotestsum --format-hide-empty-pkg --jsonfile bin/tests.json -- \
		-trimpath -count=1 -timeout 40m ./...

# The engine and its transports, where operations run side by side. The detector needs a C compiler.
race:
	CGO_ENABLED=1 go test -trimpath -race -short -count=1 ./shared/engine ./shared/plugin/... ./shared/remote/...

# The short tests of the engine as an arm64 program, under Debian's qemu-user. Those
# that start a second copy of themselves skip without binfmt_misc.
test-arm64:
	GOARCH=arm64 go test -trimpath -short -count=1 -exec qemu-aarch64 ./shared/engine ./shared/internal/... ./shared/kind ./shared/state

# Each checkout has its own lint cache, as cached findings name the files of the one that made them.
lint:
	@.ci/tools golangci-lint ruff mypy goreleaser actionlint ansible-playbook
	GOFLAGS=-trimpath GOLANGCI_LINT_CACHE='$(ENSURE_TOOLS)/cache/lint$(CURDIR)' golangci-lint run ./...
	ruff check .
	ruff format --check .
	mypy
	goreleaser check
	actionlint

bench:
	@.ci/tools
	$(MAKE) build
	ENSURE_BIN='$(CURDIR)/bin' go test -trimpath -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x -timeout 3h ./examples/benchmarks

docs:
	@.ci/tools terraform
	go test -trimpath -count=1 ./ansible-modules/internal/hosttask -run Fresh -update
	go test -trimpath -count=1 ./docs -update

install: build
	rm -rf $(INSTALLED)
	mkdir -p $(addprefix $(DESTDIR),$(PREFIX)/bin $(PREFIX)/lib/ensure/modules $(TERRAFORM_PLUGINS) $(ANSIBLE_COLLECTIONS))
	cp bin/ensure bin/ensure-inventory $(DESTDIR)$(PREFIX)/bin
	cp $(MODULES) $(DESTDIR)$(PREFIX)/lib/ensure/modules
	cp -R bin/plugins $(DESTDIR)$(PREFIX)/lib/ensure
	cp -R bin/providers/. $(DESTDIR)$(TERRAFORM_PLUGINS)
	cp -R bin/collections/. $(DESTDIR)$(ANSIBLE_COLLECTIONS)

uninstall:
	rm -rf $(INSTALLED)
	@find $(DESTDIR)$(TERRAFORM_PLUGINS)/registry.*/ensure-suite $(DESTDIR)$(ANSIBLE_COLLECTIONS)/ansible_collections/ensure \
		-type d -empty -delete 2>/dev/null || true

# A snapshot of a release, for PLATFORMS.
dist:
	@.ci/tools goreleaser ansible-playbook
	sed 's/&platforms .*/\&platforms [$(PLATFORMS:%=%,)]/' .goreleaser.yml | \
		VERSION=$(VERSION) PLATFORMS='$(PLATFORMS)' goreleaser release --config - --snapshot --clean $(if $(GPG_FINGERPRINT),,--skip sign)
	cp bin/release/*.tar.gz bin/release/*_manifest.json dist

# What GoReleaser packs or uploads but does not build.
release-files: bin/ensure bin/ensure-inventory $(PLATFORMS:%=bin/modules/ensure-module-full_%)
	rm -rf bin/release
	mkdir -p bin/release/completions bin/release/modules
	cp $(PLATFORMS:%=bin/modules/ensure-module_%) bin/release/modules
	cp provider/terraform-registry-manifest.json bin/release/terraform-provider-ensure_$(VERSION)_manifest.json
	for program in ensure ensure-inventory; do \
		bin/$$program completion bash >bin/release/completions/$$program.bash && \
		bin/$$program completion zsh >bin/release/completions/_$$program && \
		bin/$$program completion fish >bin/release/completions/$$program.fish || exit 1; \
	done
	ansible-modules/pack $(VERSION) bin/release $(foreach p,$(PLATFORMS),bin/modules/ensure-module_$(p) bin/modules/ensure-module-full_$(p))

clean:
	rm -rf bin dist
