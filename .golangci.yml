version: "2"
run:
  build-tags: [agents, packages, manual]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    errcheck:
      exclude-functions: ["(*github.com/google/renameio/v2.PendingFile).Cleanup"]
    misspell:
      mode: restricted
formatters:
  enable: [gofmt]
