# Changed files map to their backends, each linted whole. In parallel batches, one would be
# linted many times. TableGen has no `types` tag, so `files` does the filtering. pre-commit passes
# no deleted file, so the hook always runs, and asks git for those.
- id: backendlint
  name: backendlint
  description: Find the mistakes in an LLVM target backend without building it.
  entry: backendlint --pre-commit
  language: golang
  files: '(\.(c|cc|cpp|cxx|h|hh|hpp|hxx|td|def|inc|cmake)|(^|/)([Cc][Mm]ake[Ll]ists\.txt|LLVMBuild\.txt|\.backendlint\.ya?ml))$'
  require_serial: true
  always_run: true

- id: backendlint-system
  name: backendlint
  description: The same, with the backendlint that is on PATH.
  entry: backendlint --pre-commit
  language: system
  files: '(\.(c|cc|cpp|cxx|h|hh|hpp|hxx|td|def|inc|cmake)|(^|/)([Cc][Mm]ake[Ll]ists\.txt|LLVMBuild\.txt|\.backendlint\.ya?ml))$'
  require_serial: true
  always_run: true
