// How instructions are encoded. Each is one 32-bit word, opcode on top:
//
//             31    24 23  20 19  16 15  12 11   8 7      0
//   FormatR  | opcode |  rd  |  rs  |  rt  |       0       |
//   FormatS  | opcode |  rd  |  rs  |  rt  |  rc  |   0    |
//   FormatI  | opcode |  rd  |  rs  |         imm          |
//   FormatU  | opcode |  rd  |  0   |         imm          |
//   FormatB  | opcode |  0   |  rs  |        target        |
//   FormatJ  | opcode |               target               |
//
// A field takes its value from the operand of the same name.

class MyISAInst<bits<8> opcode, dag outs, dag ins, string asm,
                list<dag> pattern> : Instruction {
  field bits<32> Inst;

  let Namespace = "MyISA";
  let Size = 4;
  let OutOperandList = outs;
  let InOperandList = ins;
  let AsmString = asm;
  let Pattern = pattern;
  let Inst{31-24} = opcode;
}

class FormatR<bits<8> opcode, dag outs, dag ins, string asm, list<dag> pattern>
    : MyISAInst<opcode, outs, ins, asm, pattern> {
  bits<4> rd;
  bits<4> rs;
  bits<4> rt;

  let Inst{23-20} = rd;
  let Inst{19-16} = rs;
  let Inst{15-12} = rt;
  let Inst{11-0} = 0;
}

class FormatS<bits<8> opcode, dag outs, dag ins, string asm, list<dag> pattern>
    : FormatR<opcode, outs, ins, asm, pattern> {
  bits<4> rc;

  let Inst{11-8} = rc;
}

class FormatI<bits<8> opcode, dag outs, dag ins, string asm, list<dag> pattern>
    : MyISAInst<opcode, outs, ins, asm, pattern> {
  bits<4> rd;
  bits<4> rs;
  bits<16> imm;

  let Inst{23-20} = rd;
  let Inst{19-16} = rs;
  let Inst{15-0} = imm;
}

class FormatU<bits<8> opcode, dag outs, dag ins, string asm, list<dag> pattern>
    : MyISAInst<opcode, outs, ins, asm, pattern> {
  bits<4> rd;
  bits<16> imm;

  let Inst{23-20} = rd;
  let Inst{19-16} = 0;
  let Inst{15-0} = imm;
}

class FormatB<bits<8> opcode, dag ins, string asm, list<dag> pattern>
    : MyISAInst<opcode, (outs), ins, asm, pattern> {
  bits<4> rs;
  bits<16> target;

  let Inst{23-20} = 0;
  let Inst{19-16} = rs;
  let Inst{15-0} = target;
}

class FormatJ<bits<8> opcode, dag ins, string asm, list<dag> pattern>
    : MyISAInst<opcode, (outs), ins, asm, pattern> {
  bits<24> target;

  let Inst{23-0} = target;
}

// Has no encoding: something replaces it before the code is emitted.
class Pseudo<dag outs, dag ins, list<dag> pattern> : Instruction {
  let Namespace = "MyISA";
  let OutOperandList = outs;
  let InOperandList = ins;
  let Pattern = pattern;
  let isPseudo = 1;
  let isCodeGenOnly = 1;
}
