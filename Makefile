# Each target installs what it needs. See docs/contributing.md.

PREFIX ?= $(HOME)/.local
GOLANGCI_LINT_VERSION := 2.12.2
PRE_COMMIT_VERSION := 4.7.0
# The next major version needs Node.js 22.
LINT_STAGED_VERSION := 16.4.0
OPENCODE_VERSION := 1.19.5
GITEA_VERSION := 1.25.5

VERSION := $(shell bash build/version)
LDFLAGS := -s -w -X belay/app/cli.version=$(VERSION)
WINDOW_TAGS := desktop,production,webkit2_41
GOLANGCI_LINT := build/.cache/golangci-lint-$(GOLANGCI_LINT_VERSION)
PRE_COMMIT := build/.cache/pre-commit-$(PRE_COMMIT_VERSION)
LINT_STAGED := build/.cache/lint-staged-$(LINT_STAGED_VERSION)
OPENCODE := build/.cache/opencode-$(OPENCODE_VERSION)
GITEA := build/.cache/gitea-$(GITEA_VERSION)
GITHUB_API := build/.cache/github-api
NFPM := build/.cache/nfpm
WINRES := build/.cache/go-winres
XVFB := xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24 -fbdir $(CURDIR)/build/.cache'
NPM_RUN := npm --prefix frontend run --silent
GO_TIMEOUT := 30m
SYSTEM_PACKAGES = $(sort $(dir $(shell grep -rl --include='*_test.go' '^//go:build.*system' ./app ./backend)))
CONCURRENT_PACKAGES := ./app $(addprefix ./backend/,agent/assistant agent/llm agent/mcp git/internal/run gittool plan platform/socket platform/watch protect queue view/history)
# Most of these packages' tests drive one operation at a time, so only some are raced.
PARTLY_CONCURRENT_PACKAGES := ./backend/ops/sync ./backend/workspace
CONCURRENT_TESTS := Running|RunWhile|DoesNotWait|RunsOnce|Transfer|AsksInTheWindow
# These test each system's own code, and need no git.
NATIVE_PACKAGES := $(addprefix ./backend/platform/,desktop login sharing spelling watch)
NATIVE_RUN_TESTS := -run CtrlC ./backend/git/internal/run
# These have tests that need a disk which ignores case.
FOLDING_PACKAGES := $(addprefix ./backend/,ops/branch ops/setaside recovery/restore)
EXE := $(shell go env GOEXE 2>/dev/null)

ifeq ($(shell uname -s),Darwin)
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
else ifeq ($(OS),Windows_NT)
WINDOW_LDFLAGS := -H windowsgui
endif

# Downloads overlap with compiling.
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --jobs=3 --no-print-directory
endif

.PHONY: run build install package bench soak screenshots lint
.PHONY: test test-suites test-go test-cross test-frontend test-window
.PHONY: test-system test-machine test-servers test-opencode test-forges test-wine test-disks test-race test-full test-model test-portable
.PHONY: setup-build setup-test setup-system setup-bench setup-package

# REPO is read from the environment, where no character in it is special. A shell
# other than bash leaves its ~ unexpanded.
run bench: export REPO := $(patsubst ~/%,$(HOME)/%,$(value REPO))
run: build
	build/bin/belay $${REPO:+-- "$$REPO"}

build: setup-build frontend/dist/index.html
	go build -tags $(WINDOW_TAGS) -ldflags '$(LDFLAGS) $(WINDOW_LDFLAGS)' -o build/bin/belay$(EXE) .
	CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o build/bin/belay-cli$(EXE) ./app/belay-cli

install: build
	build/install '$(PREFIX)'
	@case ":$$PATH:" in *':$(PREFIX)/bin:'*) ;; *) echo 'Add $(PREFIX)/bin to your PATH, so that belay and belay-cli are found.' ;; esac

package: build setup-package $(NFPM) $(WINRES)
	VERSION='$(VERSION)' LDFLAGS='$(LDFLAGS)' NFPM=$(NFPM) WINRES=$(WINRES) build/package

# ONLY=word runs the benchmarks whose names have it. Playwright looks for a file's name in
# its whole path, so a bare word could match the checkout's folder.
bench: build setup-bench
	go build -tags $(WINDOW_TAGS),bench -ldflags '-s -w' -o build/.cache/empty-window ./app/empty-window
	$(XVFB) $(NPM_RUN) bench -- window.bench.ts programs.bench.ts protection.bench.ts --grep '$(ONLY)'

soak screenshots: build setup-bench
	$(XVFB) $(NPM_RUN) bench -- $@.bench.ts

# Cross-compiling runs beside the suites at low priority, to use the time they spend waiting.
test: setup-test frontend/dist/index.html $(GOLANGCI_LINT)
	@$(MAKE) test-cross test-suites

# One after another, so that none slows another's tests.
test-suites:
	@$(MAKE) lint
	@$(MAKE) test-go
	@$(MAKE) test-frontend
	@$(MAKE) test-window

# What needs root, a server, or another project's program.
test-system:
	@$(MAKE) test-machine
	@$(MAKE) test-opencode
	@$(MAKE) test-forges

# The part of that which fits into CI's time.
test-machine:
	@$(MAKE) test-servers
	@$(MAKE) test-wine
	@$(MAKE) test-disks

# Under Wine, tests that watch folders at the same time lose events.
test-wine: WINE_TEST := GOOS=windows go test -parallel 1 -tags wine -ldflags=-checklinkname=0 -exec '"$(CURDIR)/build/wine"'
test-wine: setup-system
	$(WINE_TEST) $(NATIVE_PACKAGES)
	$(WINE_TEST) $(NATIVE_RUN_TESTS)

# Go's cache does not know which disk a result came from. These disks hold only names in UTF-8.
test-disks: export GOFLAGS += -count=1 -tags=folding
test-disks: setup-system
	build/on-disk case go test -skip NotUTF8 ./backend/platform/spelling $(FOLDING_PACKAGES)
	build/on-disk form go test -skip NotUTF8 ./backend/platform/spelling $(FOLDING_PACKAGES)
	build/on-disk exfat go test -run 'AcrossARename|EitherName' ./backend/recovery/restore

test-servers: export PATH := $(CURDIR)/$(PRE_COMMIT)/bin:$(CURDIR)/$(LINT_STAGED)/node_modules/.bin:$(CURDIR)/$(OPENCODE)/bin:$(PATH)
test-servers: setup-system $(PRE_COMMIT)/bin/pre-commit $(LINT_STAGED)/node_modules/.bin/lint-staged $(OPENCODE)/bin/opencode
	go test -timeout $(GO_TIMEOUT) -tags system -run '^TestSystem' $(filter-out ./backend/forge/,$(SYSTEM_PACKAGES))

test-race: setup-build
	go test -timeout $(GO_TIMEOUT) -race $(CONCURRENT_PACKAGES)
	go test -timeout $(GO_TIMEOUT) -race -run '$(CONCURRENT_TESTS)' $(PARTLY_CONCURRENT_PACKAGES)

test-full:
	@$(MAKE) test BELAY_TEST_FULL=1 GO_TIMEOUT=3h
	@$(MAKE) test-system BELAY_TEST_FULL=1 GO_TIMEOUT=3h
	@$(MAKE) test-race

# Scores a real model. See docs/assistant.md.
test-model:
	go test -tags realmodel -count=1 -timeout 0 -v -run RealModel ./backend/agent/assistant

lint: frontend/dist/index.html $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run
	GOOS=windows $(GOLANGCI_LINT) run ./app/cli ./backend/git/... ./backend/platform/...
	GOOS=darwin $(GOLANGCI_LINT) run ./backend/platform/...
	$(NPM_RUN) lint
	$(NPM_RUN) typecheck

test-go: setup-test
	go test -timeout $(GO_TIMEOUT) ./...

# Nothing that is built here runs, so it is not optimised.
test-cross: export GOFLAGS += '-gcflags=all=-N -l -dwarf=false'
test-cross: frontend/dist/index.html
	GOOS=windows nice -n 19 go build -tags desktop,production ./...
	GOOS=darwin GOARCH=arm64 nice -n 19 go vet ./...

# For macOS and Windows. The other tests drive git from GNU tools, or need Xvfb.
test-portable: build test-frontend
	go test $(addprefix ./backend/,agent/arguments agent/policy message plan platform/sensitive view/graph)
	go test ./backend/recovery/internal/... $(NATIVE_PACKAGES)
	go test $(NATIVE_RUN_TESTS)
	go test -tags folding -run Folding $(FOLDING_PACKAGES)

test-frontend: frontend/dist/index.html
	$(NPM_RUN) test

test-window: setup-test
	@$(MAKE) build
	go build -tags dev,webkit2_41 -ldflags '$(LDFLAGS)' -o build/.cache/belay-dev .
	$(XVFB) $(NPM_RUN) e2e -- --grep-invert '@alone|@opencode|@gitea'
	$(XVFB) $(NPM_RUN) e2e -- --grep @alone
	$(XVFB) build/smoke

test-forges: export PATH := $(CURDIR)/$(GITEA)/bin:$(PATH)
test-forges: export OCTOKIT := $(CURDIR)/$(GITHUB_API)/node_modules/@octokit
test-forges: build setup-test setup-system $(GITEA)/bin/gitea $(GITHUB_API)/node_modules/@octokit
	go test -timeout $(GO_TIMEOUT) -tags system -run '^TestSystem' ./backend/forge
	go build -tags dev,webkit2_41 -ldflags '$(LDFLAGS)' -o build/.cache/belay-dev .
	$(XVFB) $(NPM_RUN) e2e -- --grep @gitea

# In a network of its own, so that the real OpenCode reaches nothing but the scripted model.
test-opencode: export PATH := $(CURDIR)/$(OPENCODE)/bin:$(PATH):/usr/sbin
test-opencode: build setup-test setup-system $(OPENCODE)/bin/opencode
	$(XVFB) unshare --map-root-user --net sh -c 'ip link set lo up && $(NPM_RUN) e2e -- --grep @opencode'

setup-bench setup-package: setup-build

setup-build setup-test setup-system setup-bench setup-package:
	@build/setup $(@:setup-%=%)

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	cd frontend && npm ci --no-audit --no-fund

# With this tag, Wails writes the bindings in place of opening a window.
frontend/wailsjs/go/models.ts: go.mod $(shell find app backend -name '*.go' ! -name '*_test.go')
	BELAY_HOME='$(CURDIR)/build/.cache/home' tsoutputtype=interfaces go run -tags bindings . >/dev/null
	@touch $@

# It comes after the bindings, whose folder it shares and whose sources it has.
frontend/wailsjs/requests.ts: frontend/wailsjs/go/models.ts
	go run ./app/request-types $@

frontend/dist/index.html: frontend/node_modules/.package-lock.json frontend/wailsjs/requests.ts \
		frontend/index.html frontend/vite.config.ts $(wildcard backend/message/*.json) $(shell find frontend/src -type f)
	$(NPM_RUN) build -- --logLevel warn

# Compiling it takes three minutes, so a build from conda-forge is used where it can be.
$(GOLANGCI_LINT):
ifneq ($(shell command -v micromamba),)
	micromamba create --quiet --yes --prefix '$(CURDIR)/build/.cache/conda' --override-channels -c conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION)
	cp build/.cache/conda/bin/golangci-lint $@
else
	GOBIN='$(CURDIR)/build/.cache' go install -ldflags '-s -w' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
	mv build/.cache/golangci-lint$(EXE) $@
endif

$(PRE_COMMIT)/bin/pre-commit: | setup-system
	python3 -m venv $(PRE_COMMIT)
	$(PRE_COMMIT)/bin/pip install --quiet --disable-pip-version-check pre-commit==$(PRE_COMMIT_VERSION)

$(LINT_STAGED)/node_modules/.bin/lint-staged:
	npm install --prefix $(LINT_STAGED) --no-audit --no-fund --ignore-scripts lint-staged@$(LINT_STAGED_VERSION)

# Its own script only picks the package for this processor, as the link does.
$(OPENCODE)/bin/opencode:
	npm install --prefix $(OPENCODE) --no-audit --no-fund --ignore-scripts opencode-ai@$(OPENCODE_VERSION)
	mkdir -p $(@D) && cd $(@D) && ln -sf "$$(ls -d ../node_modules/opencode-linux-*/bin/opencode | head -1)" .

# Only Gitea goes on the PATH, and not the git that comes with it.
$(GITEA)/bin/gitea:
	micromamba create --quiet --yes --prefix '$(CURDIR)/$(GITEA)/env' --override-channels -c conda-forge gitea=$(GITEA_VERSION)
	mkdir -p $(@D) && ln -sf ../env/bin/gitea $@

$(GITHUB_API)/node_modules/@octokit:
	npm install --prefix $(GITHUB_API) --no-audit --no-fund --ignore-scripts @octokit/openapi@24.0.0 @octokit/graphql-schema@15.26.1

$(NFPM):
	GOBIN='$(CURDIR)/build/.cache' go install github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.45.2

$(WINRES):
	GOBIN='$(CURDIR)/build/.cache' go install github.com/tc-hib/go-winres@v0.3.3
