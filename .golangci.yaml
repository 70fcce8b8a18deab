version: "2"
linters:
  default: standard
  enable: [errorlint, funlen, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    funlen: {lines: 70, statements: -1}
    misspell: {mode: restricted}
    errcheck:
      exclude-functions:
        # A bufio.Writer keeps its first error for Flush, and a failed report to the terminal has nowhere to go.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # Closing what was only read.
        - (*os.File).Close
        - (*os.Root).Close
  exclusions:
    generated: strict
    rules:
      # A table of cases is long without being complex.
      - {path: _test\.go, linters: [funlen]}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
