class SDNodeProperty;

class SDPatternOperator {
  list<SDNodeProperty> Properties = [];
}

def SDNPCommutative : SDNodeProperty;
def SDNPAssociative : SDNodeProperty;
def SDNPHasChain : SDNodeProperty;
def SDNPOutGlue : SDNodeProperty;
def SDNPInGlue : SDNodeProperty;
def SDNPOptInGlue : SDNodeProperty;
def SDNPMayStore : SDNodeProperty;
def SDNPMayLoad : SDNodeProperty;
def SDNPSideEffect : SDNodeProperty;
def SDNPMemOperand : SDNodeProperty;
def SDNPVariadic : SDNodeProperty;
