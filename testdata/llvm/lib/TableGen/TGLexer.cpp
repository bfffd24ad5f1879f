// The keywords, and the operators without their "!".
static const char *const Words[] = {
    "add", "and", "assert", "bit", "bits", "cast", "class", "code", "con",
    "cond", "dag", "def", "defm", "defset", "deftype", "defvar", "div", "dump",
    "else", "empty", "eq", "exists", "false", "field", "filter", "find",
    "foldl", "foreach", "ge", "getdagarg", "getdagname", "getdagop",
    "getdagopname", "gt", "head", "if", "in", "include", "initialized",
    "instances", "int", "interleave", "isa", "le", "let", "list", "listconcat",
    "listflatten", "listremove", "listsplat", "logtwo", "lt", "match", "mul",
    "multiclass", "ne", "not", "or", "range", "repr", "setdagarg", "setdagname",
    "setdagop", "setdagopname", "shl", "size", "sra", "srl", "strconcat",
    "string", "sub", "subst", "substr", "tail", "then", "tolower", "toupper",
    "true", "xor",
};
