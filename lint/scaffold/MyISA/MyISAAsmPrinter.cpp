// The last pass. It hands each instruction to the MC layer, which writes
// assembly or an object file.

#include "MCTargetDesc/MyISAInstPrinter.h"
#include "MCTargetDesc/MyISAMCAsmInfo.h"
#include "MyISA.h"
#include "TargetInfo/MyISATargetInfo.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

#define PASS_NAME "MyISA assembly printer"

namespace {

class MyISAAsmPrinter : public AsmPrinter {
public:
  static char ID;

  MyISAAsmPrinter(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer)
      : AsmPrinter(TM, std::move(Streamer), ID) {}

  StringRef getPassName() const override { return PASS_NAME; }

  void emitInstruction(const MachineInstr *MI) override;

  // These print the operands of inline assembly, and return true if they cannot.
  bool PrintAsmOperand(const MachineInstr *MI, unsigned OpNo,
                       const char *Modifier, raw_ostream &OS) override;
  bool PrintAsmMemoryOperand(const MachineInstr *MI, unsigned OpNo,
                             const char *Modifier, raw_ostream &OS) override;

private:
  MCOperand lowerSymbol(const MachineOperand &MO, const MCSymbol *Symbol,
                        int64_t Offset);
  MCOperand lowerOperand(const MachineOperand &MO);
};

} // namespace

char MyISAAsmPrinter::ID = 0;

INITIALIZE_PASS(MyISAAsmPrinter, "myisa-asm-printer", PASS_NAME, false, false)

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void
LLVMInitializeMyISAAsmPrinter() {
  RegisterAsmPrinter<MyISAAsmPrinter> X(getTheMyISATarget());
}

void MyISAAsmPrinter::emitInstruction(const MachineInstr *MI) {
  MCInst Inst;
  Inst.setOpcode(MI->getOpcode());
  for (const MachineOperand &MO : MI->explicit_operands())
    Inst.addOperand(lowerOperand(MO));
  EmitToStreamer(*OutStreamer, Inst);
}

MCOperand MyISAAsmPrinter::lowerOperand(const MachineOperand &MO) {
  switch (MO.getType()) {
  case MachineOperand::MO_Register:
    return MCOperand::createReg(MO.getReg());
  case MachineOperand::MO_Immediate:
    return MCOperand::createImm(MO.getImm());
  case MachineOperand::MO_MachineBasicBlock:
    return lowerSymbol(MO, MO.getMBB()->getSymbol(), 0);
  case MachineOperand::MO_GlobalAddress:
    return lowerSymbol(MO, getSymbol(MO.getGlobal()), MO.getOffset());
  case MachineOperand::MO_ExternalSymbol:
    return lowerSymbol(MO, GetExternalSymbolSymbol(MO.getSymbolName()), 0);
  case MachineOperand::MO_BlockAddress:
    return lowerSymbol(MO, GetBlockAddressSymbol(MO.getBlockAddress()),
                       MO.getOffset());
  case MachineOperand::MO_ConstantPoolIndex:
    return lowerSymbol(MO, GetCPISymbol(MO.getIndex()), MO.getOffset());
  case MachineOperand::MO_JumpTableIndex:
    return lowerSymbol(MO, GetJTISymbol(MO.getIndex()), 0);
  default:
    report_fatal_error("unexpected kind of operand");
  }
}

MCOperand MyISAAsmPrinter::lowerSymbol(const MachineOperand &MO,
                                       const MCSymbol *Symbol, int64_t Offset) {
  const MCExpr *Expr = MCSymbolRefExpr::create(Symbol, OutContext);
  if (Offset != 0)
    Expr = MCBinaryExpr::createAdd(
        Expr, MCConstantExpr::create(Offset, OutContext), OutContext);
  // Lowering put the half that it wants, %hi or %lo, in the operand's flags.
  if (MO.getTargetFlags() != MyISA::S_None)
    Expr = MCSpecifierExpr::create(Expr, MO.getTargetFlags(), OutContext);
  return MCOperand::createExpr(Expr);
}

bool MyISAAsmPrinter::PrintAsmOperand(const MachineInstr *MI, unsigned OpNo,
                                      const char *Modifier, raw_ostream &OS) {
  if (Modifier)
    return AsmPrinter::PrintAsmOperand(MI, OpNo, Modifier, OS);
  const MachineOperand &MO = MI->getOperand(OpNo);
  if (MO.isReg())
    OS << MyISAInstPrinter::getRegisterName(MO.getReg());
  else if (MO.isImm())
    OS << MO.getImm();
  else if (MO.isGlobal())
    PrintSymbolOperand(MO, OS);
  else
    return true;
  return false;
}

bool MyISAAsmPrinter::PrintAsmMemoryOperand(const MachineInstr *MI,
                                            unsigned OpNo, const char *Modifier,
                                            raw_ostream &OS) {
  if (Modifier)
    return true;
  Register Address = MI->getOperand(OpNo).getReg();
  OS << '[' << MyISAInstPrinter::getRegisterName(Address) << " + 0]";
  return false;
}
