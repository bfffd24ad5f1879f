add_llvm_component_library(LLVMMyISAInfo
  MyISATargetInfo.cpp

  LINK_COMPONENTS
  MC
  Support

  ADD_TO_COMPONENT
  MyISA
  )
