#include "llvm/MC/MCAsmBackend.h"

using namespace llvm;

MCAsmBackend::~MCAsmBackend() = default;
