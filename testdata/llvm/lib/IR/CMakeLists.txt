add_llvm_component_library(LLVMCore
  Pass.cpp
  PassRegistry.cpp

  LINK_COMPONENTS
  BinaryFormat
  Support
  TargetParser
  )
