add_llvm_component_library(LLVMMC
  MCAsmBackend.cpp
  MCExpr.cpp
  MCInstPrinter.cpp
  TargetRegistry.cpp

  LINK_COMPONENTS
  BinaryFormat
  Support
  TargetParser
  )

add_subdirectory(MCParser)
add_subdirectory(MCDisassembler)
