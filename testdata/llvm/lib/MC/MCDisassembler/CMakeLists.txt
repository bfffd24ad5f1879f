add_llvm_component_library(LLVMMCDisassembler
  MCDisassembler.cpp

  LINK_COMPONENTS
  MC
  Support
  TargetParser
  )
