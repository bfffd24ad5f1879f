add_llvm_component_library(LLVMCodeGenTypes
  LINK_COMPONENTS
  Support
  )
