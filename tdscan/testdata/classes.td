// Classes, template arguments, lets and bits.
class Later;
class Holder { Later next = ?; }
class Later { int depth = 2; }

class Base<int size, string tag = "t" # size, list<int> more = [size, 1]> {
  int Size = size;
  string Tag = tag;
  list<int> More = more;
  string Self = NAME;
  int Twice = !mul(Size, 2);
  bit Flag = false;
  code Text = [{ a "b" }];
  string Escapes = "a\tb\n" "\"c\" \\ \'";
}
class Other { bit Flag = ?; int Extra = -0; }

def Plain : Base<3>;
def Named : Base<4, more = []> { let Size = 10; }
def LastParentWins : Base<1>, Other;
def 8bit : Base<0x10, "hex"> { int Wrapped = 0xffffffffffffffff; bits<4> Negative = -3; }
def Itself : Later { Later me = Itself; }

let Flag = true, Size = 7 in {
  def Outer : Base<1>;
  let Size = 8 in def Inner : Base<1>;
  def BodyWins : Base<1> { let Size = 9; }
  class UnderLet : Base<2>;
}
def FromLetClass : UnderLet;

// A field hides a template argument only once a parent has brought it in.
class Shadow<int Size> : Base<!add(Size, 1)> { int Seen = Size; }
def Shadowed : Shadow<5>;

class Format<bits<4> op, bit wide> {
  field bits<16> Inst;
  bits<3> rd;
  bits<6> imm;
  bit mode;
  let Inst{15-12} = op;
  let Inst{11...9} = rd;
  let Inst{8} = wide;
  let Inst{0-2} = imm{5-3};
  let Inst{7, 3} = {mode, imm{0}};
}
def Open : Format<0b1010, 1>;
def Fixed : Format<3, 0> { let rd = 5; let imm{5-4} = 0b10; let mode = 1; }
def Copied : Format<1, 0> { let Inst{6-5} = Inst{13-12}; }
def Redeclared : Format<1, 0> { bits<3> rd = 2; bit low = imm{0}; }
def TooWide : Format<17, 0>;
def Chosen : Format<1, 0> { bit useMode = 0; let Inst{4} = !if(useMode, mode, ?); }
let Inst<6-4> = 7 in def Patched : Format<2, 1>;
def Huge { bits<70> Wide = 5; bits<5> Joined = {0b10, 1, 0b01}; int Back = Joined; list<bits<2>> Each = [1, 2]; }

class Square<int n> { int value = !mul(n, n); }
class Factorial<int n> { int value = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.value)); }
def Instances {
  int nine = Square<3>.value;
  int many = Factorial<10>.value;
  bit same = !eq(Square<2>, Square<2>);
  bit differ = !ne(Square<2>, Square<4>);
  Square kept = Square<7>;
}

deftype Small = bits<2>;
defvar limit = 3;
class Checked<Small n> {
  defvar next = !add(n, 1);
  int Next = next;
  assert !le(next, limit), "too large";
}
def Passes : Checked<2>;
/* a /* nested */ comment */
