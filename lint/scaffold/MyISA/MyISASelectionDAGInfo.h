// The names and properties of the MyISAISD nodes, from their SDNode records.

#ifndef LLVM_LIB_TARGET_MYISA_MYISASELECTIONDAGINFO_H
#define LLVM_LIB_TARGET_MYISA_MYISASELECTIONDAGINFO_H

#include "llvm/CodeGen/SelectionDAGTargetInfo.h"

#define GET_SDNODE_ENUM
#include "MyISAGenSDNodeInfo.inc"

namespace llvm {

class MyISASelectionDAGInfo : public SelectionDAGGenTargetInfo {
public:
  MyISASelectionDAGInfo();
};

} // namespace llvm

#endif
