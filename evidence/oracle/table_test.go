package oracle

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"backendlint/evidence/fixture"
	"backendlint/lint/catalog"
	"backendlint/rules"
)

func TestTableSpansTheStages(t *testing.T) {
	var faults, single, inTree, harmless int
	byStage := map[rules.Stage]int{}
	seen := map[string]string{}
	for area, entries := range table {
		for _, fault := range entries {
			name, key := area+"/"+fault.Name, digest(fault.Base)+digest(fault.Edits)+digest(fault.Variant)
			if other, twice := seen[key]; twice {
				t.Errorf("%s and %s are the same", name, other)
			}
			seen[key] = name
			if len(fault.Want) == 0 {
				harmless++
				continue
			}
			rule, err := catalog.Lookup(fault.Want[0].Rule)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			faults++
			byStage[cmp.Or(fault.Stage, rule.Doc.Stage)]++
			if len(fault.Want) == 1 {
				single++
			}
			if fault.InTree != "" {
				inTree++
			}
		}
	}
	t.Logf("%d faults: %v; %d give one finding, %d show only in a tree; %d harmless edits", faults, byStage, single, inTree, harmless)
	if faults < 150 || len(byStage) < 7 || single*10 < faults*9 {
		t.Error("want 150 faults, in all seven stages, and nine in ten with exactly one finding")
	}
}

func TestIndependentMistakesShowInOneRun(t *testing.T) {
	var together Fault
	for _, path := range []string{
		"wiring/source-not-written-yet",
		"wiring/generator-misspelt",
		"cxx/header-moved",
		"cxx/override-is-not-const",
		"wiring/component-misspelt",
		"initializer/named-as-in-tutorials",
		"startup/no-init-asm-info",
		"lowering/custom-with-no-case",
		"fixups/fixup-rows-swapped",
		"wiring/no-add-to-component",
	} {
		area, name, _ := strings.Cut(path, "/")
		i := slices.IndexFunc(table[area], func(f Fault) bool { return f.Name == name })
		if i < 0 {
			t.Fatalf("there is no fault %s", path)
		}
		fault := table[area][i]
		together.Edits = slices.Concat(together.Edits, fault.Base, fault.Edits)
		together.Want = append(together.Want, fault.Want...)
	}
	checkFindings(t, lintMiniature(t, fixture.New(t, together.Edits...)), together.Want)
}

// Every record is still read after each of these, so what nothing selects is still known.
func TestMistakesThatLoseNoRecordHideNoOther(t *testing.T) {
	const unknownIntrinsic = `def GCD : AluRR<0x0a, "gcd", int_myisa_gcd>;
def : Pat<(int_myisa_gcd i32:$a, 0), (ADDI GPR:$a, 0)>;`
	unselected := replace(instructionsTD, "def : Pat<(MyISACall texternalsym:$target), (CALL texternalsym:$target)>;\n", "")
	for name, fault := range map[string]Fault{
		"intrinsic": {Edits: edits(afterInstructions(unknownIntrinsic)), Want: want("td-undefined-name", rootTD, "def GCD")},
		"letter case": {
			Edits: edits(replace(rootTD, "MyISARegisterInfo.td", "MyISARegisterINfo.td")),
			Want:  want("td-bad-include", rootTD, "MyISARegisterINfo.td"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			checkFindings(t, lintMiniature(t, fixture.New(t, append(fault.Edits, unselected)...)),
				append(fault.Want, want("unmatched-symbol", loweringSource, "getTargetExternalSymbol")...))
		})
	}
}
