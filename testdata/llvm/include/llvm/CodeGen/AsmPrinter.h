#ifndef LLVM_CODEGEN_ASMPRINTER_H
#define LLVM_CODEGEN_ASMPRINTER_H

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/MC/MCStreamer.h"

namespace llvm {

class MCContext;
class MCInst;
class Module;
class TargetMachine;

class LLVM_ABI AsmPrinter : public MachineFunctionPass {
protected:
  AsmPrinter(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer, char &ID = AsmPrinter::ID);

public:
  static char ID;
  MCContext &OutContext;
  std::unique_ptr<MCStreamer> OutStreamer;

  ~AsmPrinter() override;
  bool runOnMachineFunction(MachineFunction &MF) override { return false; }
  void EmitToStreamer(MCStreamer &S, const MCInst &Inst);
  MCSymbol *getSymbol(const GlobalValue *GV) const;

  virtual void emitStartOfAsmFile(Module &) {}
  virtual void emitEndOfAsmFile(Module &) {}
  virtual void emitFunctionBodyStart() {}
  virtual void emitFunctionBodyEnd() {}
  virtual void emitInstruction(const MachineInstr *) { llvm_unreachable("EmitInstruction not implemented"); }
  virtual bool PrintAsmOperand(const MachineInstr *MI, unsigned OpNo, const char *ExtraCode, raw_ostream &OS);
  virtual bool PrintAsmMemoryOperand(const MachineInstr *MI, unsigned OpNo, const char *ExtraCode, raw_ostream &OS);
  virtual void PrintSymbolOperand(const MachineOperand &MO, raw_ostream &OS);
  MCSymbol *GetExternalSymbolSymbol(const Twine &Sym) const;
  MCSymbol *GetBlockAddressSymbol(const BlockAddress *BA) const;
  MCSymbol *GetJTISymbol(unsigned JTID, bool IsPrivate = false) const;
  virtual MCSymbol *GetCPISymbol(unsigned CPID) const;
};

} // namespace llvm

#endif
