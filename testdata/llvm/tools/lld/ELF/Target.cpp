#include "Target.h"

void elf::setTarget(Ctx &ctx) {
  switch (ctx.arg.emachine) {
  case EM_SMALL:
    return setSmallTargetInfo(ctx);
  default:
    Fatal(ctx) << "unsupported e_machine value";
  }
}
