package startup

import (
	"cmp"
	"fmt"

	"backendlint/internal/diag"
	"backendlint/model"
	"backendlint/model/startup"
	"backendlint/rules"
)

var missingInitializer = &rules.Rule{
	ID:    "missing-initializer",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "An LLVMInitialize function that LLVM calls is not defined",
		Finds: "No `extern \"C\"` definition, in a compiled source, of `LLVMInitialize<T>TargetInfo`, `…Target` or `…TargetMC`. " +
			"LLVM also calls `…AsmPrinter` when the top folder has a `*AsmPrinter.cpp`, and `…AsmParser`, `…Disassembler` and " +
			"`…TargetMCA` when that folder has a `CMakeLists.txt`. The finding points at the near miss, if there is one: " +
			"another name, `static`, or C++ linkage.",
		Stage:       rules.Link,
		Consequence: "Every tool that initializes all targets fails to link.",
		Says:        []string{"undefined symbol: LLVMInitialize…", "undefined reference to …LLVMInitialize…"},
		Cure:        "Define the function under exactly that name, with `extern \"C\"`.",
		Example: rules.Example{
			File: "MCTargetDesc/MyISAMCTargetDesc.cpp",
			Bad:  "LLVMInitializeMyISAMCTargetDesc() {",
			Good: "LLVMInitializeMyISATargetMC() {",
		},
	},
	Run: func(p *rules.Pass) error {
		for _, initializer := range startup.Initializers(p.Backend) {
			finding, broken := checkInitializer(p.Backend, initializer)
			if !broken {
				continue
			}
			if err := cmp.Or(initializer.MayBeHidden(), startup.OwnDriver(p.Backend)); err != nil && !initializer.IsDefined() {
				p.Skip(err)
				continue
			}
			finding.Subject, finding.Consequence = initializer.Name, "the link would fail: undefined symbol: "+initializer.Name
			p.Report(finding)
		}
		return nil
	},
}

func checkInitializer(b *model.Backend, i *startup.Initializer) (finding diag.Finding, broken bool) {
	if i.Function == nil {
		finding.Message = i.Name + " is not defined"
		if i.Because != "" {
			finding.Message += ", and LLVM calls it because " + b.Rel(i.Because) + " exists"
		}
		finding.At = diag.Label{Span: i.Home()}
		finding.Help = fmt.Sprintf("define `extern \"C\" void %s()`", i.Name)
		return finding, true
	}
	finding.At.Span = i.Function.NameSpan
	switch {
	case !i.IsDefined():
		finding.Message = fmt.Sprintf("%s is not defined; %s is not the name that LLVM calls", i.Name, i.Function.Name)
		finding.At.Text, finding.Help, finding.Fix = "nothing calls this", "rename it to "+i.Name, i.Rename()
	case i.IsFileLocal():
		finding.Message = i.Name + " cannot be seen outside its file"
		finding.Help, finding.Fix = "define it `extern \"C\"`, and neither static nor inline", i.Export()
	case !i.HasCLinkage():
		finding.Message = i.Name + ` is defined without extern "C"`
		finding.At.Text, finding.Help, finding.Fix = "its name would be mangled", "put `extern \"C\"` before it", i.Export()
	default:
		return finding, false
	}
	return finding, true
}
