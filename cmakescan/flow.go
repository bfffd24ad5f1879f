package cmakescan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// flow says how a statement ends: whether it leaves its iteration, its loop and its routine.
// Each implies the ones before it.
type flow struct{ iteration, loop, routine Answer }

func (f flow) or(other flow) flow {
	either := func(a, b Answer) Answer {
		if a != b {
			return Maybe
		}
		return a
	}
	return flow{either(f.iteration, other.iteration), either(f.loop, other.loop), either(f.routine, other.routine)}
}

// perhaps runs what may not be reached.
func (in *interpreter) perhaps(run func() flow) (result flow) {
	in.either(func() { result = run() }, func() {})
	return result.or(flow{})
}

func (in *interpreter) run(body []statement) flow {
	for i, statement := range body {
		in.spend(1)
		end := in.execute(statement)
		if in.steps <= 0 {
			in.giveUp(statement.Command, fmt.Sprintf("CMake takes more than the limit of %d steps", MaxSteps))
			return flow{Yes, Yes, Yes}
		}
		switch end.iteration {
		case Yes:
			return end
		case Maybe:
			rest := in.perhaps(func() flow { return in.run(body[i+1:]) })
			return flow{Maybe, max(end.loop, rest.loop), max(end.routine, rest.routine)}
		}
	}
	return flow{}
}

func (in *interpreter) execute(s statement) flow {
	switch s.Name {
	case "if":
		return in.branch(&s)
	case "foreach":
		return in.foreach(s)
	case "while":
		return in.while(s)
	case "block":
		// Its variables are its own, but for those that it names.
		in.pushScope()
		end := in.run(s.body)
		inner := in.popScope()
		for _, name := range in.expand(s.Command) {
			if v, ok := inner[name.Text]; ok {
				in.scope()[name.Text] = v
			}
		}
		return end
	case "function", "macro":
		if heading := in.expand(s.Command); len(heading) > 0 {
			in.routines[strings.ToLower(heading[0].Text)] = s
		}
	case "return":
		for _, name := range in.expand(s.Command) {
			in.scopes[len(in.scopes)-2][name.Text] = in.get(name.Text)
		}
		return flow{Yes, Yes, Yes}
	case "break":
		return flow{Yes, Yes, No}
	case "continue":
		return flow{Yes, No, No}
	default:
		return in.invoke(in.call(s.Command))
	}
	return flow{}
}

func (in *interpreter) branch(s *statement) flow {
	if s == nil {
		return flow{}
	}
	taken := Yes
	if s.Name != "else" {
		taken = in.condition(in.expand(s.Command))
	}
	switch {
	case taken == Yes || in.steps <= 0:
		return in.run(s.body)
	case taken == No:
		return in.branch(s.otherwise)
	}
	var then, otherwise flow
	in.either(func() { then = in.run(s.body) }, func() { otherwise = in.branch(s.otherwise) })
	return then.or(otherwise)
}

// loop runs a body while next says that there may be another iteration.
func (in *interpreter) loop(s statement, next func() (again Answer, last bool)) flow {
	in.repeated++
	defer func() { in.repeated-- }()
	var end flow
	for left, last := No, false; left != Yes && !last && in.steps > 0; {
		var again Answer
		var iteration flow
		in.spend(1)
		switch again, last = next(); min(again, left.not()) {
		case Yes:
			iteration = in.run(s.body)
		case Maybe:
			iteration = in.perhaps(func() flow { return in.run(s.body) })
		}
		left, end.routine = max(left, iteration.loop), max(end.routine, iteration.routine)
	}
	return flow{end.routine, end.routine, end.routine}
}

func (in *interpreter) while(s statement) flow {
	return in.loop(s, func() (Answer, bool) {
		again := in.condition(in.expand(s.Command))
		if again == Maybe {
			in.doubt(in.call(s.Command), "it is not known how often while() runs")
		}
		return again, again != Yes
	})
}

func (in *interpreter) foreach(s statement) flow {
	args := in.expand(s.Command)
	if len(args) == 0 {
		return flow{}
	}
	name, items := args[0].Text, in.loopItems(args[1:])
	before := in.get(name)
	defer func() { in.scope()[name] = before }()
	return in.loop(s, func() (Answer, bool) {
		if len(items) == 0 {
			return No, true
		}
		item := items[0]
		items = items[1:]
		again := Yes
		if !item.Sure() {
			again, item.Maybe = Maybe, false
		}
		in.set(name, item.appendElements(nil)...)
		return again, false
	})
}

func (in *interpreter) loopItems(args []Word) []Word {
	switch {
	case Has(args, "ZIP_LISTS") == Yes:
		return unknownValue.words
	case len(args) > 1 && args[0].Text == "RANGE":
		return in.numbers(args[1:])
	case len(args) == 0 || args[0].Text != "IN":
		return args
	}
	var items []Word
	lists := false
	for _, arg := range args[1:] {
		switch {
		case arg.Text == "LISTS" || arg.Text == "ITEMS":
			lists = arg.Text == "LISTS"
		case lists:
			items = append(items, in.reference(arg.Text, arg)...)
		default:
			items = append(items, arg)
		}
	}
	return items
}

func (in *interpreter) numbers(args []Word) []Word {
	var bounds []int
	for _, arg := range args {
		number, err := strconv.ParseInt(arg.Text, 10, 32)
		if err != nil || arg.Maybe {
			return unknownValue.words
		}
		bounds = append(bounds, int(number))
	}
	if len(bounds) == 1 {
		bounds = slices.Insert(bounds, 0, 0)
	}
	bounds = append(bounds, 1)
	if bounds[2] < 1 || bounds[1]-bounds[0] > MaxSteps/stepsPerEvent {
		return unknownValue.words
	}
	var items []Word
	for i := bounds[0]; i <= bounds[1]; i += bounds[2] {
		items = append(items, args[0].with(strconv.Itoa(i)))
	}
	in.spend(len(items))
	return items
}

// callRoutine runs a function or macro of the project.
func (in *interpreter) callRoutine(routine statement, call Call) (end flow) {
	parameters := routine.Literals()
	parameters = parameters[min(1, len(parameters)):]
	bound := map[string][]Word{"ARGV": elements(call.Args), "ARGN": elements(call.Args[min(len(parameters), len(call.Args)):])}
	bound["ARGC"] = []Word{{Text: unknownText}}
	if allSure(call.Args) {
		bound["ARGC"] = []Word{{Text: strconv.Itoa(len(call.Args))}}
	}
	for i, arg := range call.Args {
		bound["ARGV"+strconv.Itoa(i)] = arg.appendElements(nil)
		if i < len(parameters) {
			bound[parameters[i].Text] = arg.appendElements(nil)
		}
	}
	outer := in.macroArgs
	in.repeated++
	in.nested(call.Command, func() {
		if routine.Name == "macro" {
			in.macroArgs = bound
			end = in.run(routine.body)
			return
		}
		in.macroArgs = nil
		in.pushScope()
		for name, words := range bound {
			in.set(name, words...)
		}
		in.run(routine.body)
		in.popScope()
	})
	in.repeated--
	in.macroArgs = outer
	return end
}
