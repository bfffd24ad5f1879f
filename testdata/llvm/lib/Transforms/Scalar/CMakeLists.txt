add_llvm_component_library(LLVMScalarOpts
  COMPONENT_NAME
  Scalar

  LINK_COMPONENTS
  Analysis
  Core
  Support
  TransformUtils
  )
