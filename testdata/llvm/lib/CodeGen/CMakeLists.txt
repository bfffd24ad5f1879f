add_llvm_component_library(LLVMCodeGen
  CodeGenTargetMachineImpl.cpp
  MachineFunction.cpp
  MachineFunctionPass.cpp
  TargetPassConfig.cpp

  LINK_COMPONENTS
  Analysis
  CodeGenTypes
  Core
  MC
  Scalar
  Support
  Target
  TargetParser
  TransformUtils
  )

add_subdirectory(SelectionDAG)
add_subdirectory(AsmPrinter)
add_subdirectory(GlobalISel)
