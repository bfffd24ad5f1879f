// Reads assembly, for llvm-mc and for inline assembly. This file cuts a line
// into operands; the generated matcher finds the instruction that takes them.
// As in all of LLVM's parser, a function that returns true has failed.

#include "MCTargetDesc/MyISAMCAsmInfo.h"
#include "MCTargetDesc/MyISAMCTargetDesc.h"
#include "MyISAOperand.h"
#include "TargetInfo/MyISATargetInfo.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Compiler.h"

using namespace llvm;

namespace {

class MyISAAsmParser : public MCTargetAsmParser {
#define GET_ASSEMBLER_HEADER
#include "MyISAGenAsmMatcher.inc"

public:
  // One result for each DiagnosticString of MyISAInstrInfo.td.
  enum MyISAMatchResultTy {
    Match_Dummy = FIRST_TARGET_MATCH_RESULT_TY,
#define GET_OPERAND_DIAGNOSTIC_TYPES
#include "MyISAGenAsmMatcher.inc"
  };

  MyISAAsmParser(const MCSubtargetInfo &STI, MCAsmParser &Parser,
                 const MCInstrInfo &MII, const MCTargetOptions &Options)
      : MCTargetAsmParser(Options, STI, MII) {
    setAvailableFeatures(ComputeAvailableFeatures(STI.getFeatureBits()));
  }

  ParseStatus tryParseRegister(MCRegister &Reg, SMLoc &Start,
                               SMLoc &End) override;
  bool parseRegister(MCRegister &Reg, SMLoc &Start, SMLoc &End) override;
  bool parseInstruction(ParseInstructionInfo &Info, StringRef Name,
                        SMLoc NameLoc, OperandVector &Operands) override;
  bool matchAndEmitInstruction(SMLoc Loc, unsigned &Opcode,
                               OperandVector &Operands, MCStreamer &Out,
                               uint64_t &ErrorInfo,
                               bool MatchingInlineAsm) override;

private:
  bool parseOperand(OperandVector &Operands, StringRef Mnemonic);
  ParseStatus parseTarget(OperandVector &Operands);
  bool parseAddress(MyISAOperand &Op);
  bool parseHalf(MyISAOperand &Op);
};

} // namespace

#define GET_REGISTER_MATCHER
#define GET_MATCHER_IMPLEMENTATION
#include "MyISAGenAsmMatcher.inc"

extern "C" LLVM_ABI LLVM_EXTERNAL_VISIBILITY void
LLVMInitializeMyISAAsmParser() {
  RegisterMCAsmParser<MyISAAsmParser> X(getTheMyISATarget());
}

static MyISAOperand &append(OperandVector &Operands, MyISAOperand::KindTy Kind,
                            SMLoc Loc) {
  Operands.push_back(std::make_unique<MyISAOperand>(Kind, Loc));
  return static_cast<MyISAOperand &>(*Operands.back());
}

ParseStatus MyISAAsmParser::tryParseRegister(MCRegister &Reg, SMLoc &Start,
                                             SMLoc &End) {
  Start = getTok().getLoc();
  End = getTok().getEndLoc();
  Reg = MatchRegisterName(getTok().getString());
  if (!Reg)
    return ParseStatus::NoMatch;
  Lex();
  return ParseStatus::Success;
}

bool MyISAAsmParser::parseRegister(MCRegister &Reg, SMLoc &Start, SMLoc &End) {
  if (tryParseRegister(Reg, Start, End).isSuccess())
    return false;
  return Error(Start, "expected a register");
}

bool MyISAAsmParser::parseInstruction(ParseInstructionInfo &Info,
                                      StringRef Name, SMLoc NameLoc,
                                      OperandVector &Operands) {
  append(Operands, MyISAOperand::Mnemonic, NameLoc).Text = Name;
  return parseMany([&] { return parseOperand(Operands, Name); });
}

bool MyISAAsmParser::parseOperand(OperandVector &Operands, StringRef Mnemonic) {
  // This calls the ParserMethod of the operand that comes next, if it has one.
  ParseStatus Status = MatchOperandParserImpl(Operands, Mnemonic);
  if (!Status.isNoMatch())
    return Status.isFailure();

  MCRegister Reg;
  SMLoc Start, End;
  if (tryParseRegister(Reg, Start, End).isSuccess()) {
    append(Operands, MyISAOperand::Register, Start).Reg = Reg;
    return false;
  }
  if (parseOptionalToken(AsmToken::LBrac))
    return parseAddress(append(Operands, MyISAOperand::Memory, Start));
  MyISAOperand &Op = append(Operands, MyISAOperand::Immediate, Start);
  if (parseOptionalToken(AsmToken::Percent))
    return parseHalf(Op);
  return getParser().parseExpression(Op.Expr);
}

// A target is never a register, so a function may be named fp.
ParseStatus MyISAAsmParser::parseTarget(OperandVector &Operands) {
  SMLoc Start = getTok().getLoc();
  MyISAOperand &Op = append(Operands, MyISAOperand::Immediate, Start);
  return getParser().parseExpression(Op.Expr);
}

// The rest of [sp], [sp + 4] or [sp - 4].
bool MyISAAsmParser::parseAddress(MyISAOperand &Op) {
  SMLoc Start, End;
  if (parseRegister(Op.Reg, Start, End))
    return true;
  Op.Expr = MCConstantExpr::create(0, getContext());
  bool HasOffset = getTok().is(AsmToken::Plus) || getTok().is(AsmToken::Minus);
  if (HasOffset && getParser().parseExpression(Op.Expr))
    return true;
  return parseToken(AsmToken::RBrac, "expected ']'");
}

// The rest of %hi(symbol) or %lo(symbol).
bool MyISAAsmParser::parseHalf(MyISAOperand &Op) {
  StringRef Name = getTok().getString();
  if (Name != "hi" && Name != "lo")
    return TokError("expected %hi or %lo");
  Lex();
  if (parseToken(AsmToken::LParen, "expected '('") ||
      getParser().parseExpression(Op.Expr))
    return true;
  MyISA::Specifier Half = Name == "hi" ? MyISA::S_HI : MyISA::S_LO;
  Op.Expr = MCSpecifierExpr::create(Op.Expr, Half, getContext(), Op.Loc);
  return parseToken(AsmToken::RParen, "expected ')'");
}

bool MyISAAsmParser::matchAndEmitInstruction(SMLoc Loc, unsigned &Opcode,
                                             OperandVector &Operands,
                                             MCStreamer &Out,
                                             uint64_t &ErrorInfo,
                                             bool MatchingInlineAsm) {
  MCInst Inst;
  unsigned Result =
      MatchInstructionImpl(Operands, Inst, ErrorInfo, MatchingInlineAsm);
  switch (Result) {
  case Match_Success:
    Inst.setLoc(Loc);
    Out.emitInstruction(Inst, getSTI());
    return false;
  case Match_MnemonicFail:
    return Error(Loc, "unknown instruction");
  case Match_MissingFeature:
    return Error(Loc, "this CPU does not have the instruction");
  default:
    break;
  }
  // ErrorInfo is now the index of the operand that does not match.
  if (ErrorInfo >= Operands.size())
    return Error(Loc, "too few operands");
  const char *Expected = getMatchKindDiag(MyISAMatchResultTy(Result));
  return Error(Operands[ErrorInfo]->getStartLoc(),
               Expected ? Expected : "invalid operand");
}
