name: Test
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    env:
      CGO_ENABLED: "0"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: "**/go.sum"
      - run: make build test
      - run: go vet -tags tools,e2e,doubles,acceptance,docker ./...
      - name: Test with Flux's libraries
        run: go test -C e2e/flux ./...
      - name: Test installing
        run: go test -tags tools ./e2e/install
      - name: Test the image
        run: |
          docker build -t localhost/awx-krm:local .
          go test -tags docker ./e2e/container
