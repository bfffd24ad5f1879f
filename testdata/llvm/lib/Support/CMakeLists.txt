add_llvm_component_library(LLVMSupport
  ErrorHandling.cpp
  raw_ostream.cpp
  )
