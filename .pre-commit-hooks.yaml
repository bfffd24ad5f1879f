# Changed files map to their backends, each linted whole. In parallel batches, one would be
# linted many times. TableGen has no `types` tag, so `files` does the filtering.
- id: backendlint
  name: backendlint
  description: Find the mistakes in an LLVM target backend without building it.
  entry: backendlint
  language: golang
  files: '(\.(c|cc|cpp|cxx|h|hh|hpp|hxx|td|def|inc|cmake)|(^|/)([Cc][Mm]ake[Ll]ists\.txt|LLVMBuild\.txt|\.backendlint\.yaml))$'
  require_serial: true

- id: backendlint-system
  name: backendlint
  description: The same, with the backendlint that is on PATH.
  entry: backendlint
  language: system
  files: '(\.(c|cc|cpp|cxx|h|hh|hpp|hxx|td|def|inc|cmake)|(^|/)([Cc][Mm]ake[Ll]ists\.txt|LLVMBuild\.txt|\.backendlint\.yaml))$'
  require_serial: true
