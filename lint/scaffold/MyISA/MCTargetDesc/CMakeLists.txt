add_llvm_component_library(LLVMMyISADesc
  MyISAAsmBackend.cpp
  MyISAELFObjectWriter.cpp
  MyISAInstPrinter.cpp
  MyISAMCAsmInfo.cpp
  MyISAMCCodeEmitter.cpp
  MyISAMCTargetDesc.cpp

  LINK_COMPONENTS
  MC
  MyISAInfo
  Support
  TargetParser

  ADD_TO_COMPONENT
  MyISA
  )
