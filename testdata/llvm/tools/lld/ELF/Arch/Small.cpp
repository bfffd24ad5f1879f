#include "Target.h"

void elf::setSmallTargetInfo(Ctx &ctx) {}
