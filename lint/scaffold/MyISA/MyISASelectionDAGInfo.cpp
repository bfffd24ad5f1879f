// Holds the generated table of the MyISAISD nodes.

#include "MyISASelectionDAGInfo.h"

#define GET_SDNODE_DESC
#include "MyISAGenSDNodeInfo.inc"

using namespace llvm;

MyISASelectionDAGInfo::MyISASelectionDAGInfo()
    : SelectionDAGGenTargetInfo(MyISAGenSDNodeInfo) {}
