# The demo of the README: a backend on its first day, with four mistakes.
add_llvm_component_group(Demo)

set(LLVM_TARGET_DEFINITIONS Demo.td)
tablegen(LLVM DemoGenInstrInfo.inc -gen-instr-info)
tablegen(LLVM DemoGenRegisterInfo.inc -gen-register-info)
add_public_tablegen_target(DemoCommonTableGen)

add_llvm_target(DemoCodeGen
  DemoTargetMachine.cpp

  LINK_COMPONENTS
  DemoDesc
  DemoInfo

  ADD_TO_COMPONENT
  Demo
  )

add_subdirectory(MCTargetDesc)
add_subdirectory(TargetInfo)
