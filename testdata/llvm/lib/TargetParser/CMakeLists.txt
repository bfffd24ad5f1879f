add_llvm_component_library(LLVMTargetParser
  TargetDataLayout.cpp
  Triple.cpp

  LINK_COMPONENTS
  Support
  )
