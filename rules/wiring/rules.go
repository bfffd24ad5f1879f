// Package wiring holds the rules about CMake and LLVMBuild.txt.
package wiring

import "backendlint/rules"

// Rules lists the rules of this area.
var Rules = []*rules.Rule{
	cmakeSyntaxError, unknownCMakeCommand, unknownCMakeKeyword,
	missingCMakeLists, missingSubdirectory, unaddedSubdirectory, missingSourceFile, unlistedSourceFile,
	misnamedLibrary, notAComponentLibrary, missingAddToComponent, unknownLinkComponent, unlinkedComponent,
	includePathNotSet, wrongTableGenRoot, unknownTableGenFlag, wrongTableGenFlag, duplicateTableGenOutput, misnamedTableGenOutput,
	ungeneratedInclude, missingTableGenDependency,
	staleLLVMBuild, unlistedTarget, mcIncludesCodeGen,
}
