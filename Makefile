VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BUILD    ?= build
DIST     ?= dist
PREFIX   ?= /usr/local
FUZZTIME ?= 10m
SOAKTIME ?= 10m
ARCHES   ?= amd64 arm64
CC_amd64 ?= x86_64-linux-gnu-gcc
CC_arm64 ?= aarch64-linux-gnu-gcc
SYSROOT_arm64 ?= /usr/aarch64-linux-gnu

# The glibc of the oldest official image that the manual lists.
GLIBC := 2.36

LINKS := out_redact.so flb-processor_redact.so

# netgo keeps name look-ups out of C, where a coroutine's stack is too small for them.
GO_BUILD = go build -trimpath -buildvcs=false -tags netgo,osusergo $(GO_BUILD_FLAGS) \
	-ldflags '$(STRIP) -X github.com/flb-redact/flb-redact/internal/version.Version=$(VERSION)'

.PHONY: build plugin cli test test-arm64 demo soak fuzz bench bench-spans install dist archive clean

build: plugin cli

# The output and the processor are links to the filter, so that one Go runtime serves all three.
plugin:
	CGO_ENABLED=1 $(GO_BUILD) -buildmode=c-shared -o $(BUILD)/flb-filter_redact.so ./plugin
	@rm -f $(BUILD)/flb-filter_redact.h
	for link in $(LINKS); do ln -sf flb-filter_redact.so $(BUILD)/$$link; done

cli:
	CGO_ENABLED=0 $(GO_BUILD) -o $(BUILD)/flb-redact ./cmd/flb-redact

# Tests that count allocations, and the longest ones, run only without the race detector.
test:
	@e2e/which-host >/dev/null
	@command -v kube-apiserver >/dev/null && command -v etcd >/dev/null || echo "No kube-apiserver and etcd on the PATH: the tests against a Kubernetes API server are left out." >&2
	go test -race ./...
	go test $$(go list ./... | grep -v /e2e)
	@if [ -f bench/go.mod ]; then cd bench && go test ./...; fi

test-arm64:
	GOARCH=arm64 CGO_ENABLED=0 go test -exec qemu-aarch64 -short ./redact ./internal/engine/... ./registry/... ./internal/record/...
	GOARCH=arm64 CC=$(CC_arm64) $(MAKE) plugin BUILD=$(BUILD)/arm64
	$(CC_arm64) -O1 -rdynamic -pthread -o $(BUILD)/arm64/standin e2e/testdata/standin/*.c -ldl
	QEMU_LD_PREFIX=$(SYSROOT_arm64) FLUENT_BIT=none REDACT_PLUGIN_DIR=$(abspath $(BUILD)/arm64) \
		REDACT_STANDIN='qemu-aarch64 $(abspath $(BUILD)/arm64/standin)' \
		go test -count=1 -run 'TestScenarios/stand-in/(redacts|worked|large|metrics|old_values)|TestFaultInTheWalker' ./e2e

demo: plugin
	@BUILD=$(BUILD) e2e/demo

soak:
	REDACT_SOAK=$(SOAKTIME) go test -count=1 -timeout 0 -v -run '^TestSoak$$' ./e2e

fuzz:
	@set -e; for package in $$(go list ./...); do \
		list=$$(go test -list '^Fuzz' $$package); \
		for target in $$(echo "$$list" | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 30x $$package; \
		done; \
	done

bench: build
	cd bench && ./run $(BENCH)
	$(if $(BENCH),,$(MAKE) bench-spans)

bench-spans: plugin
	go run -C bench/spans . -build $(abspath $(BUILD))

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/lib/flb-redact" "$(DESTDIR)$(PREFIX)/share/flb-redact"
	install -m 755 $(BUILD)/flb-redact "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(BUILD)/flb-filter_redact.so "$(DESTDIR)$(PREFIX)/lib/flb-redact"
	for link in $(LINKS); do ln -sf flb-filter_redact.so "$(DESTDIR)$(PREFIX)/lib/flb-redact/$$link"; done
	cp -R LICENSE $(wildcard README.md) docs conf "$(DESTDIR)$(PREFIX)/share/flb-redact"

dist:
	mkdir -p $(DIST)
	rm -f $(DIST)/flb-redact_*.tar.gz
	$(foreach arch,$(ARCHES),GOARCH=$(arch) CC=$(CC_$(arch)) $(MAKE) archive ARCH=$(arch) &&) true
	cd $(DIST) && sha256sum flb-redact_*.tar.gz > SHA256SUMS

# An archive holds what install would put under PREFIX.
archive: NAME = flb-redact_$(VERSION)_linux_$(ARCH)
archive:
	rm -rf $(BUILD)/$(NAME)
	$(MAKE) install VERSION=$(VERSION) STRIP='-s -w' BUILD=$(BUILD)/$(ARCH) DESTDIR= PREFIX=$(BUILD)/$(NAME)
	@symbols=$$(objdump -T $(BUILD)/$(ARCH)/flb-filter_redact.so) && \
	newest=$$( (echo $(GLIBC); echo "$$symbols" | sed -n 's/.*GLIBC_\([0-9.]*\).*/\1/p') | sort -V | tail -1) && \
	if [ $$newest != $(GLIBC) ]; then \
		echo "The object needs glibc $$newest, and Fluent Bit's images have $(GLIBC). Build on Debian 12, as the Dockerfile does." >&2; \
		exit 1; \
	fi
	tar -C $(BUILD) --owner=0 --group=0 --sort=name -czf $(DIST)/$(NAME).tar.gz $(NAME)
	rm -rf $(BUILD)/$(NAME)

clean:
	rm -rf $(BUILD) $(DIST)
