package startup

import (
	"fmt"
	"strings"

	"backendlint/internal/diag"
	"backendlint/model/arch"
	"backendlint/model/triple"
	"backendlint/rules"
)

var tripleMissingCase = &rules.Rule{
	ID:    "triple-missing-case",
	Level: diag.Error,
	Doc: rules.Doc{
		Summary: "A registered architecture is missing from Triple",
		Finds: "An architecture that the backend registers and that `enum ArchType`, or a function of `Triple.cpp` or " +
			"`TargetDataLayout.cpp`, leaves out. The functions are found in the tree's own source: each one that maps names to " +
			"architectures, and each whose `switch` has no `default` or aborts for this one. `isLittleEndian` and " +
			"`getDefaultExceptionHandling` are held to the data layout and to `MCAsmInfo`. There is one finding for each function, " +
			"and it is an error only where `llc -mtriple` fails.",
		Stage:       rules.StartUp,
		Consequence: "llc does not know the triple, or aborts while it parses it. The other gaps break `-march`, warn under `-Wswitch`, or give a wrong answer silently.",
		Says: []string{
			"is not a member of 'llvm::Triple'", "no member named '…' in 'llvm::Triple'", "unable to get target for '…', see --version and --triple.",
			"unknown architecture", "Invalid architecture value", "Invalid arch", "Invalid ArchType!", "not handled in switch",
			"MCAsmInfo and Triple disagree on default exception handling type",
		},
		Cure: "Add the architecture to the group that fits its width and byte order. `--fix` does, when the data layout or the register classes tell them.",
		Example: rules.Example{
			File: "../../TargetParser/Triple.cpp",
			Bad:  "",
			Good: `.Case("myisa", Triple::myisa)`,
		},
	},
	Run: func(p *rules.Pass) error {
		arches := arch.Named(p.Backend)
		if len(arches) == 0 {
			return nil
		}
		t, err := triple.Of(p.Backend)
		if err != nil {
			return err
		}
		for _, a := range arches {
			checkTriple(p, a)
		}
		return t.NoSources
	},
}

func checkTriple(p *rules.Pass, a *arch.Arch) {
	t := a.Triple
	if t.IsAlias(a.Name) {
		return
	}
	if !t.Has(a.Name) {
		if meant, ok := a.Misspells(); ok {
			p.Report(diag.Finding{
				Subject:     a.Name + " in ArchType",
				Message:     fmt.Sprintf("Triple::%s does not exist; the enumerator is spelt %s", a.Name, meant),
				At:          diag.Label{Span: a.Target.Span, Text: "registered here"},
				Consequence: notAMember(a),
				Help:        "write Triple::" + meant,
			})
			return
		}
	}
	// Wiring a new architecture in closes the harmless gaps as well.
	var harmlessFixes []diag.Edit
	for _, listing := range t.Listings() {
		finding, err := checkListing(p, a, listing)
		if err != nil {
			p.Skip(err)
		} else if finding != nil {
			if p.Report(*finding); finding.Level == diag.Note {
				harmlessFixes = append(harmlessFixes, finding.Fix...)
			}
		}
	}
	if !t.Has(a.Name) {
		finding := diag.Finding{
			Subject:     a.Name + " in ArchType",
			Message:     a.Name + " is not in enum Triple::ArchType",
			At:          diag.Label{Span: t.Enum.NameSpan, Text: "every architecture is declared here"},
			Related:     []diag.Label{a.Registered()},
			Consequence: notAMember(a),
			Help:        fmt.Sprintf("add `%s,` after the last architecture, and make LastArchType name it", a.Name),
			Fix:         append(t.AddEnumerator(a.Name, p.Backend.Name), harmlessFixes...),
		}
		if p.Backend.LLVM.Installed {
			finding.At, finding.Related, finding.Fix = a.Registered(), []diag.Label{finding.At}, nil
			finding.Help = "an installed Triple.h cannot gain an architecture: build in a source tree, or borrow one that has no backend, such as kalimba"
		}
		p.Report(finding)
	}
}

func notAMember(a *arch.Arch) string {
	return fmt.Sprintf("the compiler would say: '%s' is not a member of 'llvm::Triple'", a.Name)
}

func checkListing(p *rules.Pass, a *arch.Arch, listing *triple.Listing) (*diag.Finding, error) {
	t, name := a.Triple, strings.TrimPrefix(listing.Qualifier+"::"+listing.Name, "::")
	subject := a.Name + " in " + listing.Name
	if scope, ok := t.MisspeltScope(listing, a.Name); ok {
		return &diag.Finding{
			Subject:     subject,
			Message:     fmt.Sprintf("%s writes %s where Triple::%s is meant", name, scope.Text(), a.Name),
			At:          diag.Label{Span: scope},
			Consequence: "Triple.cpp would not compile",
			Help:        "write Triple::" + a.Name,
			Fix:         []diag.Edit{{Span: scope, Text: "Triple::" + a.Name}},
		}, nil
	}
	if t.Lists(listing, a.Name) {
		return nil, nil
	}
	found, err := gapIn(tripleCase{p, a, listing})
	if found == nil {
		return nil, err
	}
	label := "the other architectures are handled here"
	if listing.ByName {
		label = "the other architectures are named here"
	}
	return &diag.Finding{
		Level:       found.level,
		Subject:     subject,
		Message:     fmt.Sprintf("%s has no case in %s", a.Name, name),
		At:          diag.Label{Span: t.Place(listing), Text: label},
		Related:     append([]diag.Label{a.Registered()}, found.because...),
		Consequence: found.consequence,
		Help:        found.help,
		Fix:         found.fix,
	}, nil
}
