add_llvm_component_library(LLVMMCParser
  MCTargetAsmParser.cpp

  LINK_COMPONENTS
  MC
  Support
  TargetParser
  )
