package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"genmirror/objects"
	"genmirror/runtimetest"
	"genmirror/vm"
)

// mistake names the one that the runtime is making: a function, and how it is wrong.
var mistake string

type (
	wrongObjects struct{ objects.Runtime }
	wrongVM      struct{ vm.Runtime }
)

var mistakes = []string{
	"ObjectCallFinalizerFromDealloc runs a finalizer twice",
	"EvalFrame leaks depth",
	"LeaveRecursiveCallPy goes too far after a failure",
	"EnterRecursivePy has no limit",
	"ErrSetString sets no context",
	"ErrSetObject leaves a cycle",
	"FrameClearLocals clears from the first",
	"TpName ignores its limit",
	"ErrSetNone sets no context",
	"ErrFormatFromCause shows the context",
	"ErrRestore keeps the traceback",
	"ErrFormatUnraisable leaks the error",
	"ExceptionGetTraceback borrows",
	"StopIterationNew spreads a tuple",
	"ObjectGetOptionalAttr hides errors",
	"ObjectClearWeakRefs does nothing",
	"TakeOwnership never does",
	"GetFrameInfo is one frame out",
	"StackLevel counts variables",
	"TraceBackHere panics",
}

func makes(function string) bool { return strings.HasPrefix(mistake, function+" ") }

func (r wrongObjects) ObjectCallFinalizerFromDealloc(o Object) bool {
	if makes("ObjectCallFinalizerFromDealloc") {
		headOf(o).Finalized = false
	}
	return r.Runtime.ObjectCallFinalizerFromDealloc(o)
}

func (r wrongVM) EvalFrame(tstate *objects.ThreadState, frame *objects.Frame, thrown error) (Object, error) {
	if makes("EvalFrame") && thrown != nil {
		thread.Depth++
	}
	return r.Runtime.EvalFrame(tstate, frame, thrown)
}

func (r wrongVM) LeaveRecursiveCallPy(tstate *objects.ThreadState) {
	if makes("LeaveRecursiveCallPy") && thread.Depth > thread.Limit {
		thread.Depth--
	}
	r.Runtime.LeaveRecursiveCallPy(tstate)
}

func (r wrongVM) EnterRecursivePy(tstate *objects.ThreadState) error {
	if makes("EnterRecursivePy") {
		thread.Limit = 1 << 30
	}
	return r.Runtime.EnterRecursivePy(tstate)
}

func (r wrongObjects) ErrSetString(kind Object, message string) error {
	if makes("ErrSetString") {
		return newException(kind.(*Type), newStr(message))
	}
	return r.Runtime.ErrSetString(kind, message)
}

func (r wrongObjects) ErrSetNone(kind Object) error {
	if makes("ErrSetNone") {
		return newException(kind.(*Type))
	}
	return r.Runtime.ErrSetNone(kind)
}

func (r wrongObjects) ErrSetObject(exc, handled error) {
	if makes("ErrSetObject") && exc != handled {
		setRef(&exceptionOf(exc).context, newRef(handled))
	} else {
		r.Runtime.ErrSetObject(exc, handled)
	}
}

func (r wrongObjects) FrameClearLocals(frame *objects.Frame) {
	if f := frameOf(frame); makes("FrameClearLocals") {
		slices.Reverse(f.Slots[:min(f.Top, len(f.code.variables.items))])
	}
	r.Runtime.FrameClearLocals(frame)
}

func (r wrongObjects) TpName(o Object, limit int) string {
	if makes("TpName") {
		limit = 0
	}
	return r.Runtime.TpName(o, limit)
}

func (r wrongObjects) ErrFormatFromCause(kind Object, message string, cause error) error {
	err := r.Runtime.ErrFormatFromCause(kind, message, cause)
	exceptionOf(err).suppressContext = !makes("ErrFormatFromCause")
	return err
}

func (r wrongObjects) ErrRestore(exc, tb Object) error {
	if makes("ErrRestore") {
		setRef(&tb, nil)
	}
	return r.Runtime.ErrRestore(exc, tb)
}

func (r wrongObjects) ErrFormatUnraisable(err error, format string, o Object) {
	if makes("ErrFormatUnraisable") {
		incref(err)
	}
	r.Runtime.ErrFormatUnraisable(err, format, o)
}

func (r wrongObjects) ExceptionGetTraceback(exc Object) Object {
	if makes("ExceptionGetTraceback") {
		return exc.(*Exception).traceback
	}
	return r.Runtime.ExceptionGetTraceback(exc)
}

func (r wrongObjects) StopIterationNew(value Object) Object {
	if t, ok := value.(*Tuple); ok && makes("StopIterationNew") {
		exc, _ := call(stopIteration, t.items...)
		return exc
	}
	return r.Runtime.StopIterationNew(value)
}

func (r wrongObjects) ObjectGetOptionalAttr(o Object, name string) (Object, error) {
	attribute, err := r.Runtime.ObjectGetOptionalAttr(o, name)
	if makes("ObjectGetOptionalAttr") {
		decref(err)
		err = nil
	}
	return attribute, err
}

func (r wrongObjects) ObjectClearWeakRefs(o Object) {
	if !makes("ObjectClearWeakRefs") {
		r.Runtime.ObjectClearWeakRefs(o)
	}
}

func (r wrongObjects) TakeOwnership(frame *objects.Frame) bool {
	return !makes("TakeOwnership") && r.Runtime.TakeOwnership(frame)
}

func (r wrongObjects) GetFrameInfo(depth int) Object {
	if makes("GetFrameInfo") {
		depth++
	}
	return r.Runtime.GetFrameInfo(depth)
}

func (r wrongVM) StackLevel(frame *objects.Frame) int {
	if makes("StackLevel") && frame.Previous == nil {
		return frameOf(frame).Top
	}
	return r.Runtime.StackLevel(frame)
}

func (r wrongVM) TraceBackHere(frame *objects.Frame, err error) {
	if makes("TraceBackHere") {
		panic("not written yet")
	}
	r.Runtime.TraceBackHere(frame, err)
}

// printer prints the kit's failures, and lets the test pass.
type printer struct{ testing.TB }

func (printer) Errorf(format string, args ...any) {
	fmt.Printf("%s | kit | %s\n", mistake, fmt.Sprintf(format, args...))
}

// TestMistakes prints what the kit says of each mistake, and which programs print
// something else under it.
func TestMistakes(t *testing.T) {
	objects.Host, vm.Host = wrongObjects{objects.Host}, wrongVM{vm.Host}
	for _, mistake = range mistakes {
		fmt.Printf("%s | made | \n", mistake)
		runtimetest.Check(printer{t}, newPort(t))
		for _, p := range readPrograms(t, *programsFile) {
			var stdout strings.Builder
			func() {
				defer func() { recover() }()
				run(p.Pyc, nil, &stdout, &strings.Builder{})
			}()
			if stdout.String() != p.Output {
				fmt.Printf("%s | scenario | %s\n", mistake, p.Name)
			}
		}
	}
}
