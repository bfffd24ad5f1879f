# Copy to .github/workflows/backendlint.yml. It expects backendlint's source in tools/backendlint,
# as a submodule or a copy. Change that path and the backend's to suit.
name: backendlint

on:
  push:
    branches: [main]
  pull_request:

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  backendlint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: tools/backendlint/go.mod
          cache-dependency-path: tools/backendlint/go.sum
      - name: Install
        run: go install -C tools/backendlint ./cmd/backendlint
      - name: Lint
        id: lint
        run: |
          code=0
          backendlint --format sarif --output backendlint.sarif llvm/lib/Target/MyISA || code=$?
          echo "code=$code" >> "$GITHUB_OUTPUT"
          exit "$code"
      # Findings (1) fail the job and are still uploaded. An incomplete run (2) is not, since it
      # would close the alerts that it lacks.
      - name: Upload
        if: ${{ !cancelled() && (steps.lint.outputs.code == '0' || steps.lint.outputs.code == '1') }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: backendlint.sarif
          # The checkout that holds the backend. Change it if actions/checkout was given a path.
          checkout_path: ${{ github.workspace }}
          category: backendlint
