#ifndef LLVM_SUPPORT_CODEGEN_H
#define LLVM_SUPPORT_CODEGEN_H

namespace llvm {

namespace Reloc {
enum Model { Static, PIC_, DynamicNoPIC, ROPI, RWPI, ROPI_RWPI };
} // namespace Reloc

namespace CodeModel {
enum Model { Tiny, Small, Kernel, Medium, Large };
} // namespace CodeModel

enum class ExceptionHandling : int { None, DwarfCFI, SjLj, ARM, WinEH, Wasm, AIX, ZOS };
enum class CodeGenOptLevel { None = 0, Less = 1, Default = 2, Aggressive = 3 };
enum class CodeGenFileType { AssemblyFile, ObjectFile, Null };

namespace CodeGenOpt {
inline std::optional<CodeGenOptLevel> getLevel(int OL) { return {}; }
} // namespace CodeGenOpt

} // namespace llvm

#endif
