add_llvm_component_library(LLVMDemoDesc
  DemoMCTargetDesc.cpp

  ADD_TO_COMPONENT
  Demo
  )
