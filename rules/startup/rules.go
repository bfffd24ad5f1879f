// Package startup holds the rules about Triple, the initializers and what llc needs before it
// selects an instruction.
package startup

import "backendlint/rules"

// Rules lists the rules of this area.
var Rules = []*rules.Rule{
	tripleMissingCase,
	missingInitializer,
	hiddenInitializer,
	missingRegistration,
	missingNullStreamer,
	targetNameMismatch,
	missingInitAsmInfo,
	missingTargetHook,
	registerClassesNotSetUp,
	malformedDataLayout,
	dataLayoutMismatch,
	missingLibcalls,
	picWithoutSupport,
	passNotInitialized,
	passNameClash,
}
