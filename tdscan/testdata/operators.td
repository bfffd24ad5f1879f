// Every bang operator of LLVM 22, on constants and on template arguments.
class Node { int weight = 1; }
class Leaf : Node;
def a : Leaf;
def b : Leaf { let weight = 2; }
def op : Node;

class Numbers<int x, bits<4> y> {
  list<int> sums = [!add(x, y, 1), !sub(x, 9), !mul(x, x, 2), !div(x, -2), !logtwo(x), !not(x)];
  list<int> logic = [!and(x, 6, y), !or(x, 8), !xor(x, y), !shl(x, 61), !sra(-64, x), !srl(-1, x)];
  list<bit> order = [!eq(x, y), !ne(x, 5), !lt(x, y), !le(x, 5), !gt(y, x), !ge(x, 6), !lt("a", "b")];
  int chosen = !cond(!lt(x, 0) : 0, !lt(x, 9) : y, true : 2);
  bits<2> sliced = y{3-2};
  string text = !cast<string>(y) # x;
}
def numbers : Numbers<5, 12>;

class Strings<string s> {
  list<string> made = [!strconcat(s, "-", s), !substr(s, 2), !substr(s, 1, 3), !subst("l", "L", s), !tolower(s), !toupper(s),
                       !interleave([s, "x"], ", "), !interleave([1, 2], s), !repr([s]), !repr(b), !cast<string>(a)];
  list<int> found = [!find(s, "l"), !find(s, "l", 3), !find(s, "z"), !size(s), !empty(s), !match(s, "^H.*o$")];
}
def strings : Strings<"Hello">;

class Lists<list<int> l> {
  list<list<int>> made = [!listconcat(l, [9], l), l # [0], !listsplat(7, 3), !listremove(l, [2]), !tail(l), l[0, 2], l[2...0], l[1,],
                          !range(3), !range(l), !range(1, 8, 3), !range(5, 0, -2), !range(2, 2), !listflatten([l, [4]]),
                          !foreach(v, l, !mul(v, v)), !filter(v, l, !ne(v, 2)), []<int>];
  list<int> picked = [!head(l), l[1], !size(l), !empty(l), !foldl(0, l, sum, v, !add(sum, v))];
}
def lists : Lists<[1, 2, 3]>;

class Dags<dag d> {
  list<dag> made = [!con(d, (op 9:$z), (? "s")), !dag(op, [1, 2], ["p", ?]), !dag(op, ?, ["", "q"]), !setdagop(d, a), !setdagarg(d, "x", 7),
                    !setdagname(d, 1, "w"), !setdagopname(d, "top"), !foreach(v, (op a, (op a:$n)), !subst(a, b, v)), (op:$o $bare, [1], 0b01, [{c}])];
  Node operator = !getdagop<Node>(d);
  Leaf first = !getdagarg<Leaf>(d, 0);
  int notAnInt = !getdagarg<int>(d, "x");
  list<string> names = [!getdagname(d, 0), !getdagopname((op:$o))];
  int count = !size(d);
}
def dags : Dags<(op a:$x, 3)>;

class Records<Node n, int maybe> {
  list<int> facts = [!isa<Leaf>(n), !isa<Node>(n), n.weight, !cast<Leaf>("b").weight, !eq(n, a), !initialized(maybe)];
  list<int> weights = !foreach(r, [a, b, op], r.weight);
}
def leaf : Records<a, 1>;
def node : Records<op, ?>;
