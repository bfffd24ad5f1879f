add_llvm_component_library(LLVMDemoInfo
  DemoTargetInfo.cpp

  LINK_COMPONENTS
  MC
  Support
  )
