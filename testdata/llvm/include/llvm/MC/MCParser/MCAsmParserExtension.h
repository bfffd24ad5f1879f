#ifndef LLVM_MC_MCPARSER_MCASMPARSEREXTENSION_H
#define LLVM_MC_MCPARSER_MCASMPARSEREXTENSION_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/MC/MCParser/MCAsmParser.h"

namespace llvm {

class LLVM_ABI MCAsmParserExtension {
  MCAsmParser *Parser = nullptr;

protected:
  MCAsmParserExtension();

public:
  virtual ~MCAsmParserExtension();
  MCAsmParser &getParser() { return *Parser; }
  MCContext &getContext() { return {}; }
  const AsmToken &getTok() { return {}; }
  const AsmToken &Lex() { return {}; }
  bool Error(SMLoc L, const Twine &Msg) { return true; }
  bool TokError(const Twine &Msg) { return true; }
  bool parseToken(AsmToken::TokenKind T, const Twine &Msg = "") { return {}; }
  bool parseOptionalToken(AsmToken::TokenKind T) { return {}; }
  bool parseMany(function_ref<bool()> parseOne, bool hasComma = true) { return {}; }
};

} // namespace llvm

#endif
