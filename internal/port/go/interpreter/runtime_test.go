package main

import (
	"io"
	"os"
	"testing"

	"genmirror/objects"
	"genmirror/runtimetest"
	"genmirror/vm"
)

// TestRuntime is how a port uses the test kit.
func TestRuntime(t *testing.T) { runtimetest.Check(t, newPort(t)) }

func newPort(t testing.TB) runtimetest.Port {
	setChecking(true)
	start(nil, io.Discard, os.Stderr)
	return runtimetest.Port{
		Load:     func(source string) map[string]Object { return load(t, source) },
		Text:     func(str Object) string { return str.(*Str).text },
		Refcount: func(o Object) int { return int(headOf(o).Refcnt) },
	}
}

// load has no compiler, so it looks for what CPython has made of the source.
func load(t testing.TB, source string) map[string]Object {
	variables := map[string]Object{}
	for _, p := range readPrograms(t, "testdata/fixtures.json") {
		if p.Source == source {
			if _, err := runBody(newFunction(loadCode(p.Pyc)), interp.globals); err != nil {
				t.Fatal(formatException(exceptionOf(err)))
			}
			for name, value := range interp.globals.all {
				variables[name.(*Str).text] = value
			}
			return variables
		}
	}
	return nil
}

// sendValueAndError does what GenSendEx allows but no program can, and returns what is
// left of the two references that it gives away.
func sendValueAndError(t testing.TB) (left int32) {
	fixtures := newPort(t).Load(runtimetest.Fixtures)
	fresh, _ := call(fixtures["plain"])
	delegating, _ := call(fixtures["delegating"], newList(None))
	callSlot(delegating, slotNext)
	for _, gen := range []Object{fresh, delegating} {
		value, thrown := newStr("sent"), newException(stopIteration)
		_, _, err := vm.GenSendEx(objects.GenCast(gen), value, thrown, false)
		decrefAll([]Object{value, err})
		left += max(value.Refcnt, 0) + max(thrown.Refcnt, 0)
	}
	return left
}

func TestValueBesideAnErrorIsDropped(t *testing.T) {
	if left := sendValueAndError(t); left != 0 {
		t.Errorf("%d references are left", left)
	}
}

// sender returns a function that sends a new number to a generator.
func sender(t testing.TB) func() {
	echo := newPort(t).Load(runtimetest.Fixtures)["echoing"]
	setChecking(false)
	gen, _ := call(echo)
	callSlot(gen, slotNext)
	return func() {
		value := newInt(1000)
		result, _ := objects.GeneratorSend(gen.(*objects.Generator), value)
		decref(result)
		decref(value)
	}
}

func TestSendAllocatesNothing(t *testing.T) {
	if allocations := testing.AllocsPerRun(1000, sender(t)); allocations != 0 {
		t.Errorf("a send allocates %v times", allocations)
	}
}

// BenchmarkSend does what the one in ../example does on a goroutine.
func BenchmarkSend(b *testing.B) {
	for send := sender(b); b.Loop(); {
		send()
	}
}
