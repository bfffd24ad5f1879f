#include "llvm/Pass.h"

using namespace llvm;

Pass::~Pass() {}

StringRef Pass::getPassName() const { return "Unnamed pass"; }
