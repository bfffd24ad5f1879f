add_llvm_component_library(LLVMAsmPrinter
  AsmPrinter.cpp

  LINK_COMPONENTS
  Analysis
  BinaryFormat
  CodeGen
  CodeGenTypes
  Core
  MC
  MCParser
  Support
  Target
  TargetParser
  )
