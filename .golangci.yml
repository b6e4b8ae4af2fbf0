version: "2"
run:
  build-tags: [agents, packages, manual]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      mode: restricted
formatters:
  enable: [gofmt]
