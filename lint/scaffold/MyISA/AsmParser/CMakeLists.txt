add_llvm_component_library(LLVMMyISAAsmParser
  MyISAAsmParser.cpp

  LINK_COMPONENTS
  MC
  MCParser
  MyISADesc
  MyISAInfo
  Support

  ADD_TO_COMPONENT
  MyISA
  )
