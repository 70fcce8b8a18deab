name: kindsmith
description: Check Kubernetes manifests or a Flux repository offline, as the API server would.
inputs:
  command:
    description: validate or audit.
    default: validate
  paths:
    description: The files and folders to check, one a line. An audit takes one folder.
    default: .
  flags:
    description: More flags, one a line, as in --crds=crds/.
    default: ""
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../.."
        digest=$(find . -type f ! -path './.git/*' | LC_ALL=C sort | git hash-object --no-filters --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/kindsmith
        key: kindsmith-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/../../go.mod
        cache: false
    - id: build
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH/../.." -buildvcs=false -o "$RUNNER_TEMP/kindsmith/" ./tools/kindsmith
    - id: check
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        PATHS: ${{ inputs.paths }}
        FLAGS: ${{ inputs.flags }}
      run: |
        args=()
        while IFS= read -r line; do
          [ -z "$line" ] || args+=("$line")
        done <<<"$FLAGS"$'\n--\n'"$PATHS"
        "$RUNNER_TEMP/kindsmith/kindsmith" "$COMMAND" --output github "${args[@]}"
