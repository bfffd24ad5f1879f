// Multiclasses, loops, conditions and the preprocessor.
#ifndef STATEMENTS_TD
#define STATEMENTS_TD
#ifdef NEVER
this is not TableGen
#else
class Op<string text> { string Text = text; string Name = NAME; bit Marked = 0; int Cost = 1; }
#endif
class Tag<int n> { int Number = n; int Cost = 5; }

multiclass Pair<string text, int cost = 2> {
  def _a : Op<text # ".a">;
  let Cost = cost in def _b : Op<text # ".b">;
  def Pre # NAME : Op<NAME>;
  def "" : Op<"bare">;
  defvar long = NAME # "_long";
  def long : Op<!cast<Op>(NAME # "_a").Text>;
  def : Op<text>;
}
multiclass Nest<list<int> sizes> : Pair<"inherited"> {
  foreach size = sizes in {
    if !gt(size, 8) then
      defm _wide # size : Pair<"w", size>;
    else if !eq(size, 8) then {
      def _byte : Op<"b">;
    } else
      let Marked = 1 in defm _small # size : Pair<"s">, Tag<size>;
  }
  assert !not(!empty(sizes)), "no sizes";
}
defm P : Pair<"p">;
let Cost = 9 in defm N : Nest<[4, 8, 16]>;
defm : Pair<"nameless">;

defset list<Op> Some = {
  foreach i = 0...1 in foreach j = {3-2, 7} in def G # i # _ # j : Op<i # ":" # j>;
  defm InSet : Pair<"set">;
}
def Members { list<Op> All = Some; }

defvar global = "g";
def global # _literal : Op<global>;
foreach op = [P_a, P_b] in def Of # op : Op<op.Text>;
foreach i = 5 in def Single # i;
foreach Cost = [40] in def Counter : Op<"c"> { int Seen = Cost; }

def Before { bit yes = !exists<Op>("P_a"); bit wrongClass = !exists<Tag>("P_a"); bit notYet = !exists<Op>("After"); }
def After : Op<"after">;
def Tags { list<Tag> found = !instances<Tag>("_[ab]$"); }
#endif // STATEMENTS_TD
