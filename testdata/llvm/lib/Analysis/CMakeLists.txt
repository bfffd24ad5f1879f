add_llvm_component_library(LLVMAnalysis
  LINK_COMPONENTS
  BinaryFormat
  Core
  Support
  TargetParser
  )
