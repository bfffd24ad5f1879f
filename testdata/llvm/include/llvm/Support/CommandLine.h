#ifndef LLVM_SUPPORT_COMMANDLINE_H
#define LLVM_SUPPORT_COMMANDLINE_H

#include "llvm/ADT/StringRef.h"

namespace llvm {

namespace cl {
enum OptionHidden { NotHidden, Hidden, ReallyHidden };
struct desc {};
template <class T> T init(const T &Val) { return Val; }
template <class DataType> class opt {};
} // namespace cl

} // namespace llvm

#endif
