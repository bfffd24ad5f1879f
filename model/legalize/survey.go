package legalize

import (
	"sync"

	"backendlint/model"
	"backendlint/model/lowering"
)

// Survey holds the Legalizers of a backend. They share what they work out, so one user has them at a time.
type Survey struct {
	// Legalizers has one for each set of CPUs on which all constructs go the same way. Those of a lowering are together.
	Legalizers []*Legalizer
	// Targets has every CPU.
	Targets []*lowering.Target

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
	for _, l := range lowering.Of(b) {
		family, err := lowering.NewFamily(l)
		if err != nil {
			return survey, err
		}
		for _, target := range family.Targets() {
			legalizer := lowering.Shared(target, "constructs", lowering.Node{}, func() *Legalizer {
				legalizer := New(target)
				for _, construct := range Constructs {
					legalizer.Compile(construct)
				}
				survey.Legalizers = append(survey.Legalizers, legalizer)
				return legalizer
			})
			legalizer.CPUs, survey.Targets = append(legalizer.CPUs, target.CPU), append(survey.Targets, target)
		}
	}
	return survey, nil
})

// Failure is a step that fails for certain, with a construct that leads to it.
type Failure struct {
	Construct Construct
	Chain     []*Step // from the construct's step to the one that fails
}

// Cause returns the step that fails.
func (f Failure) Cause() *Step { return f.Chain[len(f.Chain)-1] }

// Failures returns each failure of each construct, in the order of Constructs.
func (l *Legalizer) Failures() []Failure {
	var failures []Failure
	for _, construct := range Constructs {
		if step := l.Compile(construct); step.Verdict == Fails {
			for _, chain := range step.Chains() {
				failures = append(failures, Failure{construct, chain})
			}
		}
	}
	return failures
}
