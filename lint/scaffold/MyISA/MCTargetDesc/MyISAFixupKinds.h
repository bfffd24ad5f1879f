// A fixup is a field whose value is not known when its instruction is encoded.
// The assembler fills it in later, or leaves a relocation for the linker.

#ifndef LLVM_LIB_TARGET_MYISA_MCTARGETDESC_MYISAFIXUPKINDS_H
#define LLVM_LIB_TARGET_MYISA_MCTARGETDESC_MYISAFIXUPKINDS_H

#include "llvm/MC/MCFixup.h"

namespace llvm {
namespace MyISA {

// The table in MyISAAsmBackend.cpp has the same order.
enum Fixups {
  fixup_myisa_hi16 = FirstTargetFixupKind, // The upper half of an address.
  fixup_myisa_lo16,                        // The lower half.
  fixup_myisa_branch16,                    // A distance in words, for FormatB.
  fixup_myisa_jump24,                      // A distance in words, for FormatJ.

  LastTargetFixupKind,
  NumTargetFixupKinds = LastTargetFixupKind - FirstTargetFixupKind
};

} // namespace MyISA
} // namespace llvm

#endif
