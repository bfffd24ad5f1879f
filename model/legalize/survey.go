package legalize

import (
	"slices"
	"sync"

	"backendlint/model"
	"backendlint/model/lowering"
)

// Survey holds the Legalizers of a backend. They share what they work out, so one user has them at a time.
type Survey struct {
	// Legalizers has one for each set of CPUs on which plain C has the same gaps. Ask them for Gaps, and not for verdicts.
	Legalizers []*Legalizer
	// Targets has every CPU of each lowering.
	Targets [][]*lowering.Target

	mu sync.Mutex
}

// With runs use on the backend's Survey, which is empty unless it has a selector. use must not call With.
func With(b *model.Backend, use func(*Survey)) error {
	survey, err := surveyOf(b)
	survey.mu.Lock()
	defer survey.mu.Unlock()
	use(survey)
	return err
}

var surveyOf = model.PerBackend(func(b *model.Backend) (*Survey, error) {
	survey := &Survey{}
	if selector, err := lowering.SelectorOf(b); selector == nil {
		return survey, err
	}
	var families []*lowering.Family
	for _, l := range lowering.Of(b) {
		family, err := lowering.NewFamily(l)
		if err != nil {
			return survey, err
		}
		families = append(families, family)
	}
	var unknown error
	for _, family := range families {
		cpus := family.CPUs()
		if slices.ContainsFunc(families, family.SharesCPUsWith) {
			cpus, unknown = nil, model.Unknownf("it is not known which CPUs belong to which subtarget, so only the default ones are checked")
		}
		if targets := family.Targets(cpus); len(targets) > 0 {
			survey.Targets = append(survey.Targets, targets)
			survey.Legalizers = append(survey.Legalizers, distinct(targets, plainConstructs, true)...)
		}
	}
	return survey, unknown
})

var plainConstructs = slices.DeleteFunc(slices.Clone(Constructs), func(c Construct) bool { return !c.IsPlain })

// Distinct returns a Legalizer for each set of CPUs on which all constructs go the same way. The targets are of one Family.
func Distinct(targets []*lowering.Target) []*Legalizer { return distinct(targets, Constructs, false) }

func distinct(targets []*lowering.Target, constructs []Construct, isLazy bool) []*Legalizer {
	var legalizers []*Legalizer
	var shared lowering.Shared[struct{}, *Legalizer]
	candidates := map[candidateKey][]candidate{}
	for _, target := range targets {
		legalizer := shared.Get(target, struct{}{}, func() *Legalizer {
			l := New(target)
			l.candidates, l.isLazy, legalizers = candidates, isLazy, append(legalizers, l)
			for _, construct := range constructs {
				l.Compile(construct)
			}
			return l
		})
		legalizer.CPUs = append(legalizer.CPUs, target.CPU)
	}
	return legalizers
}

// Failure is a step that fails for certain, with a construct that leads to it.
type Failure struct {
	Construct Construct
	Chain     []*Step // from the construct's step to the one that fails
}

// Cause returns the step that fails.
func (f Failure) Cause() *Step { return f.Chain[len(f.Chain)-1] }

// Gaps returns each gap that each construct of plain C meets, in the order of Constructs.
func (l *Legalizer) Gaps() []Failure {
	var failures []Failure
	for _, construct := range plainConstructs {
		if step := l.Compile(construct); step.Verdict == Fails {
			for _, chain := range step.Chains() {
				if chain[len(chain)-1].IsGap() {
					failures = append(failures, Failure{construct, chain})
				}
			}
		}
	}
	return failures
}
