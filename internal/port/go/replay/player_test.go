package replay

import (
	"fmt"
	"slices"
	"strings"

	"genmirror/objects"
	"genmirror/vm"
)

// A player makes one recorded call, and plays the runtime while that runs.
// bindings_test.go gives it a method for each of the runtime's functions.
type player struct {
	heap
	steps []step // those still to come
}

// A mismatch is the first thing that the Go does differently.
type mismatch struct {
	expected step
	got      string
}

func (m *mismatch) Error() string {
	return fmt.Sprintf("%s\nwant %s\n got %s\nrecorded at %s", m.expected.cLine, m.expected, m.got, m.expected.origin)
}

// play replays one call.
func play(steps []step) error {
	for _, filler := range fillers {
		if err := playWith(filler, steps); err != nil {
			return err
		}
	}
	return nil
}

func playWith(filler []any, steps []step) (err error) {
	p := &player{heap{state: map[[2]string]step{}, filler: filler}, steps[1:]}
	objects.Host, vm.Host = p, p
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *mismatch:
			err = r
		default:
			err = &mismatch{p.steps[0], fmt.Sprint("panic: ", r)}
		}
	}()

	name, words := steps[0].words[0], steps[0].words[1:]
	class, _, _ := strings.Cut(strings.Join(words, " "), "#")
	function, ok := entries[class+" "+name]
	if !ok {
		function, ok = entries[name]
	}
	if !ok {
		return &mismatch{steps[0], "no such function: record the program again"}
	}
	arguments := p.values(words)
	p.prepare()
	p.check("returns", nil, invoke(function, arguments))
	return nil
}

// answer stands for each function of the runtime.
func (p *player) answer(function string, arguments ...any) []any {
	p.check("asks", []string{function}, arguments)
	results := p.values(p.steps[1].words)
	p.steps = p.steps[2:]
	p.prepare()
	return results
}

// prepare sets the fields that the code is about to read, and notes what it
// should write, up to where it next gives up control.
func (p *player) prepare() {
	for ; p.steps[0].verb == "given" || p.steps[0].verb == "sets"; p.steps = p.steps[1:] {
		s := p.steps[0]
		p.state[[2]string{s.words[0], s.words[1]}] = s
		if s.verb == "given" {
			_, fields := describe(p.value(s.words[0]))
			i := slices.IndexFunc(fields, func(f field) bool { return f.name == s.words[1] })
			fields[i].set(p.value(s.words[2]))
		}
	}
}

// check compares a call to the runtime, or a return, with the recorded one. It
// then compares every field of every object.
func (p *player) check(verb string, words []string, values []any) {
	expected := p.steps[0]
	for _, value := range values {
		hint := ""
		if len(words) < len(expected.words) {
			hint = expected.words[len(words)]
		}
		words = append(words, p.word(value, hint))
	}
	if verb != expected.verb || !slices.Equal(words, expected.words) {
		panic(&mismatch{expected, step{verb: verb, words: words}.String()})
	}
	// The heap grows as the fields lead to objects that the code has made.
	for i := 0; i < len(p.objects); i++ {
		p.checkFields(p.labels[i], p.objects[i])
	}
}

func (p *player) checkFields(label string, o any) {
	_, fields := describe(o)
	for _, f := range fields {
		expected := p.state[[2]string{label, f.name}]
		if got := p.word(f.get(), expected.words[2]); got != expected.words[2] {
			if expected.verb == "given" { // nothing should have changed it
				expected.cLine, expected.origin = p.steps[0].cLine, p.steps[0].origin
			}
			panic(&mismatch{expected, step{words: []string{label, f.name, got}}.String()})
		}
	}
}
