package suppress

import (
	"backendlint/internal/diag"
	"backendlint/rules"
)

// Rules are about the comments themselves. Apply reports them, once the other rules have run.
var Rules = []*rules.Rule{unknownSuppression, unusedSuppression}

func leftToApply(*rules.Pass) error { return nil }

var unknownSuppression = &rules.Rule{
	ID:    "unknown-suppression",
	Level: diag.Warning,
	Run:   leftToApply,
	Doc: rules.Doc{
		Summary:     "A suppression comment names no known rule",
		Finds:       "A `backendlint: ignore` comment whose rule id is misspelt, or that has no `[rule-id]`.",
		Stage:       rules.Silent,
		Consequence: "The comment suppresses nothing.",
		Cure:        "Write `backendlint: ignore[rule-id] reason`, with an id that `backendlint rules` lists.",
		Example: rules.Example{
			File: "CMakeLists.txt",
			Bad:  "# backendlint: ignore[pic-not-supported] the loader relocates\nadd_subdirectory(TargetInfo)",
			Good: "add_subdirectory(TargetInfo)",
		},
	},
}

var unusedSuppression = &rules.Rule{
	ID:    "unused-suppression",
	Level: diag.Warning,
	Run:   leftToApply,
	Doc: rules.Doc{
		Summary: "A suppression comment has no finding to suppress",
		Finds: "A `backendlint: ignore` comment in the backend whose rule reports nothing on the line that it covers. " +
			"A comment is not reported when its rule was not selected, or skipped any part of its check.",
		Stage:       rules.Silent,
		Consequence: "The comment will hide the next real mistake on that line.",
		Cure:        "Remove the comment, or move it to the line of the finding.",
		Example: rules.Example{
			File: "CMakeLists.txt",
			Bad:  "# backendlint: ignore[missing-add-to-component] not split yet\nadd_subdirectory(TargetInfo)",
			Good: "add_subdirectory(TargetInfo)",
		},
	},
}
