add_llvm_component_library(LLVMTransformUtils
  LINK_COMPONENTS
  Analysis
  Core
  Support
  TargetParser
  )
