// The MC layer: instructions as text and as bytes. It knows nothing of CodeGen,
// so that an assembler can link it alone.

#ifndef LLVM_LIB_TARGET_MYISA_MCTARGETDESC_MYISAMCTARGETDESC_H
#define LLVM_LIB_TARGET_MYISA_MCTARGETDESC_MYISAMCTARGETDESC_H

#include <cstdint>
#include <memory>

namespace llvm {

class MCAsmBackend;
class MCCodeEmitter;
class MCContext;
class MCInstrInfo;
class MCObjectTargetWriter;
class MCRegisterInfo;
class MCSubtargetInfo;
class MCTargetOptions;
class Target;

MCCodeEmitter *createMyISAMCCodeEmitter(const MCInstrInfo &MII, MCContext &Ctx);

MCAsmBackend *createMyISAAsmBackend(const Target &T, const MCSubtargetInfo &STI,
                                    const MCRegisterInfo &MRI,
                                    const MCTargetOptions &Options);

std::unique_ptr<MCObjectTargetWriter> createMyISAELFObjectWriter(uint8_t OSABI);

} // namespace llvm

// The enums of the registers, the instructions and the features.
#define GET_REGINFO_ENUM
#include "MyISAGenRegisterInfo.inc"

#define GET_INSTRINFO_ENUM
#include "MyISAGenInstrInfo.inc"

#define GET_SUBTARGETINFO_ENUM
#include "MyISAGenSubtargetInfo.inc"

#endif
