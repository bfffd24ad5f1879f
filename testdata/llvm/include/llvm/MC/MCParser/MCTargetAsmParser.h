#ifndef LLVM_MC_MCPARSER_MCTARGETASMPARSER_H
#define LLVM_MC_MCPARSER_MCTARGETASMPARSER_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCParser/MCAsmParserExtension.h"
#include "llvm/MC/MCParser/MCParsedAsmOperand.h"
#include "llvm/MC/MCRegister.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/TargetParser/SubtargetFeature.h"

namespace llvm {

class MCInst;
class MCInstrInfo;
class MCStreamer;
class MCSubtargetInfo;

using OperandVector = SmallVectorImpl<std::unique_ptr<MCParsedAsmOperand>>;

struct ParseInstructionInfo {};

class ParseStatus {
  enum class StatusTy { Success, Failure, NoMatch } Status;

public:
  static constexpr StatusTy Success = StatusTy::Success;
  static constexpr StatusTy Failure = StatusTy::Failure;
  static constexpr StatusTy NoMatch = StatusTy::NoMatch;
  constexpr ParseStatus(StatusTy Status) : Status(Status) {}
  constexpr ParseStatus(bool Error) : Status(Error ? Failure : Success) {}
  constexpr bool isSuccess() const { return Status == Success; }
  constexpr bool isFailure() const { return Status == Failure; }
  constexpr bool isNoMatch() const { return Status == NoMatch; }
};

class LLVM_ABI MCTargetAsmParser : public MCAsmParserExtension {
public:
  enum MatchResultTy {
    Match_InvalidOperand,
    Match_InvalidTiedOperand,
    Match_MissingFeature,
    Match_MnemonicFail,
    Match_Success,
    Match_NearMisses,
    FIRST_TARGET_MATCH_RESULT_TY
  };

protected:
  MCTargetAsmParser(MCTargetOptions const &, const MCSubtargetInfo &STI, const MCInstrInfo &MII);
  const MCSubtargetInfo *STI;
  const MCInstrInfo &MII;

public:
  ~MCTargetAsmParser() override;
  const MCSubtargetInfo &getSTI() const;
  void setAvailableFeatures(const FeatureBitset &Value) {}

  virtual bool parseRegister(MCRegister &Reg, SMLoc &StartLoc, SMLoc &EndLoc) = 0;
  virtual ParseStatus tryParseRegister(MCRegister &Reg, SMLoc &StartLoc, SMLoc &EndLoc) = 0;
  virtual bool parseInstruction(ParseInstructionInfo &Info, StringRef Name, SMLoc NameLoc, OperandVector &Operands) = 0;
  virtual ParseStatus parseDirective(AsmToken DirectiveID);
  virtual bool matchAndEmitInstruction(SMLoc IDLoc, unsigned &Opcode, OperandVector &Operands, MCStreamer &Out,
                                       uint64_t &ErrorInfo, bool MatchingInlineAsm) = 0;
  virtual void convertToMapAndConstraints(unsigned Kind, const OperandVector &Operands) = 0;
};

} // namespace llvm

#endif
