using namespace llvm;

static TableGen::Emitter::Opt X[] = {
    {"print-records", printRecords, "", true},
    {"null-backend", doNothing, ""},
    {"dump-json", EmitJSON, ""},
};
