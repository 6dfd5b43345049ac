export CGO_ENABLED = 0

# The tests with Argo CD's and Flux's libraries are modules of their own, to keep this one light.
MODULES = . e2e/argocd e2e/flux
E2E_TEST = -tags "e2e $(if $(DOUBLES),doubles)" -count=1 -timeout=60m -parallel=$(E2E_PARALLEL) $(E2E_FLAGS)
E2E_PARALLEL = 5
PYTHON ?= python3

.PHONY: build test test-tools test-scripts parity golden lint e2e acceptance bench dist

build:
	go build -o bin/awx-krm ./fn

# Needs Go alone.
test:
	go test ./...

# Runs generated files through the programs that read them. .ci/install lists those.
test-tools: build
	go test -tags tools $$(git grep -l '^//go:build tools' -- ':!e2e/flux' | xargs dirname | sort -u | sed 's|^|./|')
	go test -C e2e/flux -tags tools ./...

# Runs the scripts against real PostgreSQL and MinIO servers. docs/development.md says what it needs.
test-scripts: build
	pytest -q

# Compares the output with what operator 2.19.1 applied. Needs PyYAML.
parity: build
	$(PYTHON) kustomization-tests/parity/check.py

# Rewrites the field reference and the expected files.
golden:
	go test ./generators/internal/reference -update
	go test ./fn/export -run '^TestEveryKind' -update
	go test ./kustomization-tests -run '^Test(Fixtures|Scripts)$$' -update

# golangci-lint includes vet's checks, which is how the other modules get them.
lint:
	go vet -tags tools,e2e,doubles,acceptance,docker ./...
	for module in $(MODULES); do (cd $$module && golangci-lint run) || exit; done
	ruff check .
	ruff format --check .
	mypy scripts/__main__.py scripts/awx_krm
	mypy --allow-subclassing-any e2e/doubles
	mypy kustomization-tests/parity
	git grep -lE '^#!(/bin/|/usr/bin/env )(ba)?sh' -- ':!*.go' ':!*.md' ':!*.yaml' ':!*.tmpl' | xargs shellcheck
	actionlint .github/workflows/*.yaml examples/*/workflows/*.yaml

# Uses the cluster that KUBECONFIG names. DOUBLES=1 adds the tests that need the stand-in images.
# One after the other, because two of them delete the operator's CRDs.
e2e: build
	for module in e2e e2e/argocd e2e/flux; do go test -C $$module $(E2E_TEST) . || exit; done

# Uses the same cluster, which must have the real images. E2E_REGISTRY names a mirror of them.
acceptance: build
	go test -tags acceptance -count=1 -timeout=150m -v ./e2e/acceptance

bench: build
	go run ./bench

dist:
	hack/dist.sh
