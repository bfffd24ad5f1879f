include "llvm/IR/RuntimeLibcallsImpl.td"

def SDIV_I32 : RuntimeLibcall;
def UREM_I32 : RuntimeLibcall;
def __divsi3 : RuntimeLibcallImpl<SDIV_I32>;
def __umodsi3 : RuntimeLibcallImpl<UREM_I32>;

defvar DefaultRuntimeLibcallImpls = [__divsi3, __umodsi3];

def isLanai : RuntimeLibcallPredicate<"TT.getArch() == Triple::lanai">;
def LanaiSystemLibrary
    : SystemRuntimeLibrary<isLanai, (add DefaultRuntimeLibcallImpls)>;

def isMyISA : RuntimeLibcallPredicate<"TT.getArch() == Triple::myisa">;
def MyISASystemLibrary
    : SystemRuntimeLibrary<isMyISA, (add DefaultRuntimeLibcallImpls)>;

def isDefaultLibcallArch : RuntimeLibcallPredicate<[{
  TT.isARM() || TT.isRISCV() || TT.isX86() || TT.getArch() == Triple::arc ||
  TT.getArch() == Triple::avr || TT.getArch() == Triple::msp430 ||
  TT.getArch() == Triple::sparc
}]>;
def LegacyDefaultSystemLibrary
    : SystemRuntimeLibrary<isDefaultLibcallArch,
                           (add DefaultRuntimeLibcallImpls)>;
