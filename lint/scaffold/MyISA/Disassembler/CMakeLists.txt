add_llvm_component_library(LLVMMyISADisassembler
  MyISADisassembler.cpp

  LINK_COMPONENTS
  MC
  MCDisassembler
  MyISADesc
  MyISAInfo
  Support

  ADD_TO_COMPONENT
  MyISA
  )
