#ifndef LLVM_MC_MCREGISTER_H
#define LLVM_MC_MCREGISTER_H

namespace llvm {

using MCPhysReg = uint16_t;

class MCRegister {
public:
  constexpr unsigned id() const { return 0; }
};

} // namespace llvm

#endif
