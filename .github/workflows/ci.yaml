name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Report what changed in the kinds, and check for drift
        run: go run ./tools/kindgen --check --base HEAD^ --output markdown >>"$GITHUB_STEP_SUMMARY"
      - name: Test and lint
        if: ${{ !cancelled() }}
        run: .ci/run
