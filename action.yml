name: backendlint
description: Find the mistakes in an LLVM target backend, and upload them to code scanning.

inputs:
  paths:
    description: What to lint, one path a line.
    default: "."
  llvm:
    description: The LLVM source tree or install prefix to check against. By default, the tree that encloses the paths. With none, only the checks that need no LLVM run.
    default: ""
  since:
    description: A git revision, such as the base of a pull request. Only the findings that it does not have are reported.
    default: ""
  fail-on:
    description: The lowest level that fails the job, which is warning, error or never.
    default: warning
  upload:
    description: With true, upload to code scanning, which needs the permission to write security-events. With false, annotate the files.
    default: "true"
  category:
    description: The code scanning category.
    default: backendlint

outputs:
  sarif-file:
    description: The SARIF report. Empty when upload is false or the lint could not run.
    value: ${{ steps.lint.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - id: lint
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_LLVM: ${{ inputs.llvm }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_UPLOAD: ${{ inputs.upload }}
    - if: ${{ !cancelled() && steps.lint.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.lint.outputs.sarif-file }}
        checkout_path: ${{ steps.lint.outputs.checkout-path }}
        category: ${{ inputs.category }}
