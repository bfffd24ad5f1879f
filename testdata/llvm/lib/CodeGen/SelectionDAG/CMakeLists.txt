add_llvm_component_library(LLVMSelectionDAG
  SelectionDAG.cpp
  SelectionDAGISel.cpp
  SelectionDAGTargetInfo.cpp
  TargetLowering.cpp

  LINK_COMPONENTS
  Analysis
  CodeGen
  CodeGenTypes
  Core
  MC
  Support
  Target
  TargetParser
  TransformUtils
  )
