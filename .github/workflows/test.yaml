name: Test
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read
env:
  CGO_ENABLED: "0"
jobs:
  go:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@fbc6f3992d24b796d5a048ff273f7fcc4a7b6c09 # v5.1.0
        with:
          persist-credentials: false
      - uses: actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - run: make build test
      - name: Test with Flux's libraries
        run: go test -C e2e/flux ./...
      - name: Test installing
        run: go test -tags tools ./e2e/install
      - name: Test the image
        run: |
          docker build -t localhost/awx-krm:local .
          go test -tags docker ./e2e/container

  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@fbc6f3992d24b796d5a048ff273f7fcc4a7b6c09 # v5.1.0
        with:
          persist-credentials: false
      - uses: actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - name: Install the tools, except shellcheck, which the runner has
        run: |
          tools=$RUNNER_TEMP/tools
          .ci/install "$tools" checks
          echo "$tools/bin" >>"$GITHUB_PATH"
          printf '%s\n' "POSTGRESQL_15=$tools-postgresql-15" "POSTGRESQL_18=$tools-postgresql-18" >>"$GITHUB_ENV"
      - name: Allow the user namespace of the parity check
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make lint
      - run: make parity
      - run: make test-scripts

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@fbc6f3992d24b796d5a048ff273f7fcc4a7b6c09 # v5.1.0
        with:
          persist-credentials: false
      - uses: actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - name: Make room for the images
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - name: Install kind and kubectl
        run: |
          .ci/install "$RUNNER_TEMP/tools" kind
          echo "$RUNNER_TEMP/tools-kind/bin" >>"$GITHUB_PATH"
      - id: cluster
        run: .ci/kind
      # A real AWX takes about 2 GiB, and its first migration keeps a core busy for minutes.
      - run: make e2e E2E_PARALLEL=2 E2E_FLAGS=-timeout=150m
      - run: make acceptance
        if: ${{ !cancelled() && steps.cluster.outcome == 'success' }}
