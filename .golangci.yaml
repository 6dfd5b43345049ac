version: "2"
run:
  build-tags: [tools, e2e, doubles, acceptance, docker]
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, unconvert, unparam, usestdlibvars]
formatters:
  enable: [gofmt]
