add_llvm_component_library(LLVMMCParser
  LINK_COMPONENTS
  MC
  Support
  TargetParser
  )
