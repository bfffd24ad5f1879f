add_llvm_component_group(MyISA)

set(LLVM_TARGET_DEFINITIONS MyISA.td)

tablegen(LLVM MyISAGenAsmMatcher.inc -gen-asm-matcher)
tablegen(LLVM MyISAGenAsmWriter.inc -gen-asm-writer)
tablegen(LLVM MyISAGenCallingConv.inc -gen-callingconv)
tablegen(LLVM MyISAGenDAGISel.inc -gen-dag-isel)
tablegen(LLVM MyISAGenDisassemblerTables.inc -gen-disassembler)
tablegen(LLVM MyISAGenInstrInfo.inc -gen-instr-info)
tablegen(LLVM MyISAGenMCCodeEmitter.inc -gen-emitter)
tablegen(LLVM MyISAGenRegisterInfo.inc -gen-register-info)
tablegen(LLVM MyISAGenSDNodeInfo.inc -gen-sd-node-info)
tablegen(LLVM MyISAGenSubtargetInfo.inc -gen-subtarget)

add_public_tablegen_target(MyISACommonTableGen)

add_llvm_target(MyISACodeGen
  MyISAAsmPrinter.cpp
  MyISAExpandPseudo.cpp
  MyISAFrameLowering.cpp
  MyISAISelDAGToDAG.cpp
  MyISAISelLowering.cpp
  MyISAInstrInfo.cpp
  MyISARegisterInfo.cpp
  MyISASelectionDAGInfo.cpp
  MyISASubtarget.cpp
  MyISATargetMachine.cpp

  LINK_COMPONENTS
  Analysis
  AsmPrinter
  CodeGen
  CodeGenTypes
  Core
  MC
  MyISADesc
  MyISAInfo
  SelectionDAG
  Support
  Target
  TargetParser

  ADD_TO_COMPONENT
  MyISA
  )

add_subdirectory(AsmParser)
add_subdirectory(Disassembler)
add_subdirectory(MCTargetDesc)
add_subdirectory(TargetInfo)
