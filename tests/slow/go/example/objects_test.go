package main

import (
	"fmt"
	"slices"
	"testing"

	"genmirror/objects"
	"genmirror/vm"
)

// flagged is a function with these flags on its code.
type flagged struct {
	function
	flags int
}

func (fn flagged) GetFlags() int { return fn.flags }

func made(flags int) *objects.GenObject {
	fn := flagged{"f", flags}
	gen := objects.MakeCoro(fn, fn)
	gen.Iframe = &objects.Frame{Executable: fn}
	return gen
}

func TestATypeSwitchTellsTheThreeApart(t *testing.T) {
	var got []string
	for _, flags := range []int{objects.CoGenerator, objects.CoCoroutine, objects.CoAsyncGenerator} {
		gen := made(flags)
		switch gen.AsObject().(type) {
		case *objects.Generator:
			got = append(got, "generator")
		case *objects.Coroutine:
			got = append(got, "coroutine")
		case *objects.AsyncGenerator:
			got = append(got, "async generator")
		}
		if objects.GenCast(gen.AsObject()) != gen {
			t.Errorf("the casts lose the object for flags %#x", flags)
		}
		if n := testing.AllocsPerRun(10, func() { objects.GenCast(gen.AsObject()) }); n != 0 {
			t.Errorf("a cast allocates %v times", n)
		}
	}
	if want := []string{"generator", "coroutine", "async generator"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func expectVisits[T objects.Object](t *testing.T, table *objects.TypeObject[T], o T, want ...objects.Object) {
	t.Helper()
	var got []objects.Object
	table.Traverse(o, func(o objects.Object) { got = append(got, o) })
	if !slices.Equal(got, want) {
		t.Errorf("%s visits %v, want %v", table.Name, got, want)
	}
}

func TestTraverse(t *testing.T) {
	gen, handled := made(objects.CoGenerator), &exception{class: keyError}
	gen.ExcState.ExcValue = handled
	expectVisits(t, objects.GenType, gen, "f", "f", gen.Iframe.Executable, handled)

	coro := made(objects.CoCoroutine).AsObject().(*objects.Coroutine)
	coro.FrameState = objects.FrameCreated // Its frame is the memory manager's to visit.
	expectVisits(t, objects.CoroType, coro, "f", "f")
	expectVisits(t, objects.CoroWrapperType, &objects.CoroWrapper{Coroutine: coro}, coro)

	ag := made(objects.CoAsyncGenerator).AsObject().(*objects.AsyncGenerator)
	ag.OriginOrFinalizer = "hook"
	expectVisits(t, objects.AsyncGenType, ag, "hook", "f", "f", ag.Iframe.Executable)
	expectVisits(t, objects.AsyncGenASendType, &objects.AsyncGenASend{Gen: ag, Sendval: 1}, ag, 1)
	expectVisits(t, objects.AsyncGenAThrowType, &objects.AsyncGenAThrow{Args: []objects.Object{1, 2}}, 1, 2)
	expectVisits(t, objects.AsyncGenWrappedValueType, &objects.AsyncGenWrappedValue{Val: 1}, 1)
}

// unwindingHost has frames with no handlers.
type unwindingHost struct{ vmHost }

func (unwindingHost) TraceBackHere(*objects.Frame, error) {}

func (unwindingHost) GetExceptionHandler(*objects.Frame, int) (bool, int, int, bool) {
	return false, 0, 0, false
}

func TestAnOrdinaryFrameEndsInEachWay(t *testing.T) {
	defer func(host vm.Runtime, limit int) { vm.Host, recursionLimit = host, limit }(vm.Host, recursionLimit)
	vm.Host = unwindingHost{}
	raised := &exception{class: keyError}
	for want, end := range map[string]func(f *Frame) (*objects.Frame, error){
		"[7] <nil>": func(f *Frame) (*objects.Frame, error) {
			f.push(7)
			return vm.ReturnValue(thread, f.Frame, 0)
		},
		"[] KeyError": func(f *Frame) (*objects.Frame, error) {
			f.push(7)
			return vm.Error(thread, f.Frame, raised)
		},
		"[] KeyError: again": func(f *Frame) (*objects.Frame, error) {
			return vm.ExceptionUnwind(thread, f.Frame, &exception{keyError, "again"})
		},
		"[] RecursionError: maximum recursion depth exceeded": func(f *Frame) (*objects.Frame, error) {
			depth, recursionLimit = 0, 0
			return vm.StartFrame(thread, f.Frame)
		},
	} {
		caller, f := newFrame(nil), newFrame(nil)
		f.Previous, f.Executable, f.resumed = caller.Frame, function("f"), make(chan error)
		thread.CurrentFrame, depth = f.Frame, 1
		next, err := end(f)
		if got := fmt.Sprint(caller.stack, err); got != want || next != caller.Frame {
			t.Errorf("got %s, want %s in the caller", got, want)
		}
		if thread.CurrentFrame != caller.Frame || depth != 0 || f.Executable != nil {
			t.Errorf("after %s, the frame has not been cleared and popped", want)
		}
	}
	thread.CurrentFrame = nil
}

func TestABrokenInvariantPanicsOnlyUnderTheTag(t *testing.T) {
	defer func() {
		if panicked := recover() != nil; panicked != objects.ChecksInvariants {
			t.Errorf("panicked: %v", panicked)
		}
	}()
	notAnEntryFrame := newFrame(nil)
	notAnEntryFrame.push(1)
	vm.InterpreterExit(&objects.ThreadState{}, notAnEntryFrame.Frame)
}
