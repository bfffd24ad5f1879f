// Sixteen 32-bit registers.

// HWEncoding is the number that the code emitter puts in an instruction.
class MyISAReg<bits<4> num, string name> : Register<name> {
  let Namespace = "MyISA";
  let HWEncoding{3-0} = num;
}

// Always reads as zero.
def R0 : MyISAReg<0, "r0">, DwarfRegNum<[0]>;

// Arguments and results.
def R1 : MyISAReg<1, "r1">, DwarfRegNum<[1]>;
def R2 : MyISAReg<2, "r2">, DwarfRegNum<[2]>;
def R3 : MyISAReg<3, "r3">, DwarfRegNum<[3]>;
def R4 : MyISAReg<4, "r4">, DwarfRegNum<[4]>;

// Temporaries.
def R5 : MyISAReg<5, "r5">, DwarfRegNum<[5]>;
def R6 : MyISAReg<6, "r6">, DwarfRegNum<[6]>;
def R7 : MyISAReg<7, "r7">, DwarfRegNum<[7]>;

// Preserved across calls.
def R8 : MyISAReg<8, "r8">, DwarfRegNum<[8]>;
def R9 : MyISAReg<9, "r9">, DwarfRegNum<[9]>;
def R10 : MyISAReg<10, "r10">, DwarfRegNum<[10]>;
def R11 : MyISAReg<11, "r11">, DwarfRegNum<[11]>;

// Scratch for large stack offsets, frame pointer, link register, stack pointer.
def AT : MyISAReg<12, "at">, DwarfRegNum<[12]>;
def FP : MyISAReg<13, "fp">, DwarfRegNum<[13]>;
def LR : MyISAReg<14, "lr">, DwarfRegNum<[14]>;
def SP : MyISAReg<15, "sp">, DwarfRegNum<[15]>;

// The allocator tries the registers in this order.
def GPR : RegisterClass<"MyISA", [i32], 32,
                        (add (sequence "R%u", 1, 11), FP, LR, AT, SP, R0)>;
