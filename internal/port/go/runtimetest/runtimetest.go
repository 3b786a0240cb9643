// Package runtimetest checks a port's runtime against the contracts in runtime.go
// and references.go. Call Check from a test of your own:
//
//	func TestRuntime(t *testing.T) {
//		runtimetest.Check(t, runtimetest.Port{Load: load, Text: text, Refcount: refcount})
//	}
//
// The rules for the opcodes' runtime are all in opcodes.go, which a port that has
// not taken the opcodes leaves out.
package runtimetest

import (
	"fmt"
	"testing"

	"genmirror/objects"
)

// Object is any Python object.
type Object = objects.Object

// A Port is the little that the rules need besides the runtime itself.
type Port struct {
	// Load runs Python source as a module, and returns its variables, which it must
	// keep alive. It returns nil if the port cannot run that source.
	Load func(source string) map[string]Object
	// Text returns the contents of a str.
	Text func(str Object) string
	// Refcount returns an object's count. Leave it out if the port counts nothing.
	Refcount func(o Object) int
}

// A rule is one sentence of a function's contract, and how to test it.
type rule struct {
	function, text string
	check          func(*kit)
}

var rules []rule

// Check reports each rule that the runtime breaks, with the function's name. It logs
// the rules that it has to skip, because the port lacks a module or does not count.
// The rules leak the objects that they make.
func Check(t testing.TB, port Port) {
	t.Helper()
	k := &kit{Port: port, fixtures: port.Load(Fixtures), asyncFixtures: port.Load(AsyncFixtures)}
	if k.fixtures == nil {
		t.Fatal("Port.Load could not run runtimetest.Fixtures")
	}
	for _, r := range rules {
		switch outcome := k.run(r).(type) {
		case nil:
		case skipped:
			t.Logf("%s: skipped the rule that it %s: %s", r.function, r.text, outcome)
		default:
			t.Errorf("%s breaks the rule that it %s: %v", r.function, r.text, outcome)
		}
	}
}

// A kit has the helpers that rules are written with. They end a rule by panicking.
type kit struct {
	Port
	fixtures, asyncFixtures map[string]Object
}

type skipped string

func (k *kit) run(r rule) (outcome any) {
	defer func() { outcome = recover() }()
	k.call("events") // Forget those of the last rule.
	r.check(k)
	return nil
}

// get borrows a variable of the fixtures.
func (k *kit) get(name string) Object {
	if o := k.fixtures[name]; o != nil {
		return o
	} else if k.asyncFixtures == nil {
		panic(skipped("the port cannot run runtimetest.AsyncFixtures"))
	}
	return k.asyncFixtures[name]
}

func (k *kit) must(o Object, err error) Object {
	if err != nil {
		panic("it failed with " + k.show(err))
	}
	return o
}

// call calls a function or a class of the fixtures.
func (k *kit) call(name string, args ...Object) Object {
	return k.must(objects.ObjectCallFunctionObjArgs(k.get(name), args...))
}

// setUp is call, for a fixture that uses a module which the port may lack.
func (k *kit) setUp(name string, args ...Object) Object {
	o, err := objects.ObjectCallFunctionObjArgs(k.get(name), args...)
	if err != nil {
		panic(skipped(name + "() failed with " + k.show(err)))
	}
	return o
}

func (k *kit) attr(o Object, name string) Object {
	return k.must(objects.ObjectGetOptionalAttr(o, name))
}

// failure returns an error that raises a new exception.
func (k *kit) failure() error { return objects.ErrRestore(k.call("thrown"), nil) }

// suspended returns a generator of the fixtures, at its first yield.
func (k *kit) suspended(name string, args ...Object) *objects.GenObject {
	gen := objects.GenCast(k.call(name, args...))
	k.must(objects.GeneratorSend(gen, objects.None()))
	return gen
}

// show returns an object's repr, or that of an error's exception.
func (k *kit) show(value any) string {
	switch value := value.(type) {
	case nil:
		return "nil"
	case error:
		return k.repr(objects.ErrGetRaisedException(value))
	}
	return k.repr(value.(Object))
}

func (k *kit) repr(o Object) string {
	text, err := objects.ObjectCallFunctionObjArgs(k.get("show"), o)
	if err != nil {
		return "an object whose repr fails"
	}
	return k.Text(text)
}

// shows checks an object or an error by its repr.
func (k *kit) shows(got any, want string) { k.equal(k.show(got), want) }

// fails checks that a call has given an error, and no value beside it.
func (k *kit) fails(want string) func(Object, error) {
	return func(o Object, err error) {
		k.shows(err, want)
		k.shows(o, "nil")
	}
}

// same checks that two objects are one.
func (k *kit) same(got, want Object) {
	if got != want {
		panic(fmt.Sprintf("got %s, and not the very object %s", k.show(got), k.show(want)))
	}
}

// equal checks a Go value.
func (k *kit) equal(got, want any) {
	if got != want {
		panic(fmt.Sprintf("got %v, want %v", got, want))
	}
}

// logged checks what the fixtures have logged since it was last called.
func (k *kit) logged(want string) { k.shows(k.call("events"), want) }

func (k *kit) needCounts() {
	if k.Refcount == nil {
		panic(skipped("the port does not count references"))
	}
}

// counts checks how much an action changes an object's count.
func (k *kit) counts(o Object, change int, action func()) {
	k.needCounts()
	before := k.Refcount(o)
	if action(); k.Refcount(o)-before != change {
		panic(fmt.Sprintf("the count of %s changed by %d, want %d", k.show(o), k.Refcount(o)-before, change))
	}
}
