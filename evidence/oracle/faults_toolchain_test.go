package oracle

import (
	"slices"
	"strings"

	"backendlint/evidence/fixture"
)

// None of these can be built against an installed LLVM. The corpus test takes the wiring of real targets apart.

const (
	elfWriter     = "MCTargetDesc/MyISAELFObjectWriter.cpp"
	elfHeader     = "../../../include/llvm/BinaryFormat/ELF.h"
	elfObjectFile = "../../../include/llvm/Object/ELFObjectFile.h"
	elfNames      = "../../Object/ELF.cpp"
	intrinsics    = "../../../include/llvm/IR/"
	clangBasic    = "../../../tools/clang/lib/Basic/"
	clangHeader   = clangBasic + "Targets/MyISA.h"
	lldELF        = "../../../tools/lld/ELF/"
	lldArch       = lldELF + "Arch/MyISA.cpp"
)

// wiredSide is a side of the toolchain as its files, and the edits that wire them in.
type wiredSide struct {
	files  []fixture.Edit
	wiring map[string]fixture.Edit
}

// without returns the side with all of its wiring but the pieces named.
func (s wiredSide) without(pieces ...string) []fixture.Edit {
	list := slices.Clone(s.files)
	for piece, edit := range s.wiring {
		if !slices.Contains(pieces, piece) {
			list = append(list, edit)
		}
	}
	slices.SortStableFunc(list[len(s.files):], func(a, b fixture.Edit) int { return strings.Compare(a.File+a.Old, b.File+b.Old) })
	return list
}

func before(file, old, text string) fixture.Edit { return replace(file, old, text+old) }

var intrinsicsSide = wiredSide{
	files: edits(
		create(intrinsics+"IntrinsicsMyISA.td", "let TargetPrefix = \"myisa\" in\ndef int_myisa_time : Intrinsic<[llvm_i32_ty]>;\n"),
		before("MyISAISelLowering.cpp", `#include "llvm/Support/ErrorHandling.h"`, "#include \"llvm/IR/IntrinsicsMyISA.h\"\n")),
	wiring: map[string]fixture.Edit{
		"include": before(intrinsics+"Intrinsics.td", `include "llvm/IR/IntrinsicsSmall`, "include \"llvm/IR/IntrinsicsMyISA.td\"\n"),
		"header": before(intrinsics+"CMakeLists.txt", "add_public",
			"tablegen(LLVM IntrinsicsMyISA.h -gen-intrinsic-enums -intrinsic-prefix=myisa)\n"),
	},
}

var elfSide = wiredSide{
	files: edits(
		create("../../../include/llvm/BinaryFormat/ELFRelocs/MyISA.def", "ELF_RELOC(R_MYISA_WORD, 1)\n"),
		before(elfHeader, "  EM_SPARE", "  EM_MINE = 4,\n"),
		before(elfWriter, `#include "llvm/MC/MCELFObjectWriter.h"`, "#include \"llvm/BinaryFormat/ELF.h\"\n"),
		replace(elfWriter, "OSABI, EM_MYISA,", "OSABI, ELF::EM_MINE,"),
		replace(elfWriter, ": R_MYISA_32", ": ELF::R_MYISA_WORD")),
	wiring: map[string]fixture.Edit{
		"table": before(elfHeader, "#undef", "enum {\n#include \"ELFRelocs/MyISA.def\"\n};\n"),
		"names": before(elfNames, "  case ELF::EM_SMALL",
			"  case ELF::EM_MINE:\n    switch (Type) {\n#include \"llvm/BinaryFormat/ELFRelocs/MyISA.def\"\n    }\n    break;\n"),
		"arch":   before(elfObjectFile, "  default:\n    return Triple", "  case ELF::EM_MINE:\n    return Triple::myisa;\n"),
		"format": before(elfObjectFile, "    default:\n      return \"elf32", "    case ELF::EM_MINE:\n      return \"elf32-myisa\";\n"),
	},
}

var clangSide = wiredSide{
	files: edits(create(clangBasic+"Targets/MyISA.cpp", "#include \"MyISA.h\"\n"), create(clangHeader, `#include "clang/Basic/TargetInfo.h"
namespace clang::targets {
class MyISATargetInfo : public TargetInfo {
public:
  MyISATargetInfo(const llvm::Triple &T, const TargetOptions &) : TargetInfo(T) {
    LongLongAlign = DoubleAlign = 32;
    resetDataLayout();
  }
  void getTargetDefines(const LangOptions &, MacroBuilder &) const override {}
  llvm::SmallVector<Builtin::InfosShard> getTargetBuiltins() const override { return {}; }
  BuiltinVaListKind getBuiltinVaListKind() const override { return VoidPtrBuiltinVaList; }
  bool validateAsmConstraint(const char *&, ConstraintInfo &) const override { return false; }
  std::string_view getClobbers() const override { return ""; }
  ArrayRef<const char *> getGCCRegNames() const override { return {}; }
  llvm::ArrayRef<TargetInfo::GCCRegAlias> getGCCRegAliases() const override { return {}; }
};
}
`)),
	wiring: map[string]fixture.Edit{
		"source":  before(clangBasic+"CMakeLists.txt", "  )", "  Targets/MyISA.cpp\n"),
		"include": before(clangBasic+"Targets.cpp", `#include "Targets/ARC.h"`, "#include \"Targets/MyISA.h\"\n"),
		"case": before(clangBasic+"Targets.cpp", "  default:",
			"  case llvm::Triple::myisa:\n    return std::make_unique<MyISATargetInfo>(Triple, Opts);\n"),
	},
}

var lldSide = wiredSide{
	files: append(elfSide.without(), create(lldArch, `#include "Target.h"
RelExpr MyISA::getRelExpr(RelType type, const Symbol &s, const uint8_t *loc) const {
  switch (type) {
  case R_MYISA_BRANCH16: case R_MYISA_JUMP24: case R_MYISA_PC32:
    return R_PC;
  default:
    return R_ABS;
  }
}
void MyISA::relocate(uint8_t *loc, const Relocation &rel, uint64_t val) const {
  switch (rel.type) {
  case R_MYISA_WORD:
  case R_MYISA_PC32:
    return write32le(loc, val);
  case R_MYISA_HI16:
  case R_MYISA_LO16:
  case R_MYISA_BRANCH16:
  case R_MYISA_JUMP24:
    return patch(loc, rel, val);
  default:
    Err(ctx) << "unrecognized relocation " << rel.type;
  }
}
void elf::setMyISATargetInfo(Ctx &ctx) { ctx.target.reset(new MyISA(ctx)); }
`)),
	wiring: map[string]fixture.Edit{
		"source":      before(lldELF+"CMakeLists.txt", "  Arch/Small", "  Arch/MyISA.cpp\n"),
		"declaration": before(lldELF+"Target.h", "void setSmall", "void setMyISATargetInfo(Ctx &);\n"),
		"case":        before(lldELF+"Target.cpp", "  default:", "  case EM_MINE:\n    return setMyISATargetInfo(ctx);\n"),
	},
}

func inTree(name, decidedBy string, changes []fixture.Edit, wanted []Want) Fault {
	return Fault{Name: name, Edits: changes, Want: wanted, InTree: decidedBy}
}

func (s wiredSide) with(changes ...fixture.Edit) []fixture.Edit {
	return append(s.without(), changes...)
}

var _ = register("toolchain", []Fault{
	inTree("intrinsics-not-included", "Intrinsics.td", intrinsicsSide.without("include"),
		want("intrinsics-not-wired", intrinsics+"Intrinsics.td", "IntrinsicsSmall")),
	inTree("intrinsics-header-not-generated", "intrinsics_gen", intrinsicsSide.without("header"),
		want("intrinsics-not-wired", "MyISAISelLowering.cpp", "IntrinsicsMyISA.h")),
	inTree("intrinsics-of-another-prefix", "IntrinsicEmitter", intrinsicsSide.with(replace(intrinsics+"CMakeLists.txt", "=myisa", "=MyISA")),
		want("intrinsics-not-wired", intrinsics+"CMakeLists.txt", "=MyISA")),

	inTree("relocations-not-included", "ELF.h", elfSide.without("table"), want("elf-not-wired", elfHeader, "Small.def")),
	inTree("relocations-without-names", "getELFRelocationTypeName", elfSide.without("names"),
		want("elf-not-wired", elfNames, "getELFRelocationTypeName")),
	inTree("machine-without-arch", "ELFObjectFile::getArch", elfSide.without("arch"), want("elf-not-wired", elfObjectFile, "::getArch")),
	inTree("machine-of-another-arch", "ELFObjectFile::getArch", elfSide.with(replace(elfObjectFile, "Triple::myisa", "Triple::avr")),
		want("elf-not-wired", elfObjectFile, "Triple::avr")),
	inTree("machine-without-format", "ELFObjectFile::getFileFormatName", elfSide.without("format"),
		want("elf-not-wired", elfObjectFile, "::getFileFormatName")),

	inTree("clang-without-case", "AllocateTarget", clangSide.without("case", "include"),
		want("clang-not-wired", clangBasic+"Targets.cpp", "AllocateTarget")),
	inTree("clang-without-include", "AllocateTarget", clangSide.without("include"),
		want("clang-not-wired", clangBasic+"Targets.cpp", "MyISATargetInfo")),
	inTree("clang-without-source", "clangBasic", clangSide.without("source"), want("clang-not-wired", clangBasic+"CMakeLists.txt", "ARC.cpp")),
	inTree("clang-override-of-an-older-llvm", "TargetInfo", clangSide.with(replace(clangHeader, "std::string_view ", "const char *")),
		want("clang-stale-override", clangHeader, "getClobbers")),
	inTree("clang-override-misspelt", "TargetInfo", clangSide.with(replace(clangHeader, "getClobbers", "getClobber")),
		want("clang-stale-override", clangHeader, "getClobber")),
	inTree("clang-method-left-out", "TargetInfo", clangSide.with(replace(clangHeader, "  std::string_view getClobbers", "  //")),
		want("clang-stale-override", clangHeader, "class MyISATargetInfo")),
	inTree("clang-method-never-defined", "TargetInfo", clangSide.with(replace(clangHeader, `override { return ""; }`, "override;")),
		want("clang-stale-override", clangHeader, "getClobbers")),
	inTree("clang-without-a-layout", "TargetInfo::getDataLayoutString", clangSide.with(replace(clangHeader, "resetDataLayout();", "")),
		want("clang-not-wired", clangHeader, "class MyISATargetInfo")),
	inTree("clang-alignment-left-at-its-default", "checkDataLayoutConsistency", clangSide.with(replace(clangHeader, "LongLongAlign = ", "")),
		want("clang-abi-mismatch", clangHeader, "class MyISATargetInfo")),
	inTree("clang-byte-order", "TargetInfo::isBigEndian", clangSide.with(before(clangHeader, "    reset", "    BigEndian = true;\n")),
		want("clang-abi-mismatch", clangHeader, "BigEndian")),

	inTree("lld-without-case", "setTarget", lldSide.without("case"), want("lld-not-wired", lldELF+"Target.cpp", "setTarget")),
	inTree("lld-without-declaration", "Target.h", lldSide.without("declaration"), want("lld-not-wired", lldArch, "setMyISATargetInfo")),
	inTree("lld-without-source", "lldELF", lldSide.without("source"), want("lld-not-wired", lldELF+"CMakeLists.txt", "Small.cpp")),
	inTree("lld-without-a-relocation", "TargetInfo::relocate",
		lldSide.with(replace(lldArch, "  case R_MYISA_JUMP24:\n    return patch", "    return patch")),
		want("lld-unhandled-relocation", lldArch, "::relocate")),
	inTree("lld-takes-a-branch-for-absolute", "TargetInfo::getRelExpr", lldSide.with(replace(lldArch, "case R_MYISA_BRANCH16: case", "case")),
		want("lld-unhandled-relocation", lldArch, "return R_ABS")),

	inTree("all-wired", "the whole tree", slices.Concat(intrinsicsSide.without(), clangSide.without(), lldSide.without()), nil),
	inTree("clang-chooses-a-width", "checkDataLayoutConsistency",
		clangSide.with(before(clangHeader, "    reset", "    if (T.isArch64Bit())\n      PointerWidth = PointerAlign = 64;\n")), nil),
})
