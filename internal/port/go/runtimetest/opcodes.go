// The rules for what only the translated opcodes need.

package runtimetest

import (
	"genmirror/objects"
	"genmirror/vm"
)

func init() { rules = append(rules, opcodeRules...) }

// headroom returns how many more frames the recursion limit allows.
func (k *kit) headroom() int {
	const most = 1_000_000
	tstate, entered := objects.ThreadStateGet(), 0
	var err error
	for err == nil && entered < most {
		err = vm.EnterRecursivePy(tstate)
		entered++
	}
	for i := 0; i < entered; i++ {
		vm.LeaveRecursiveCallPy(tstate)
	}
	if err == nil {
		panic("there is still no error after a million frames")
	}
	k.equal(objects.TpName(objects.ErrGetRaisedException(err), 0), "RecursionError")
	return entered - 1
}

var opcodeRules = []rule{
	{"ErrFormatFromCause", "sets `__cause__`, `__context__` and `__suppress_context__`", func(k *kit) {
		cause := k.call("thrown")
		exc := objects.ErrGetRaisedException(objects.ErrFormatFromCause(objects.ExcTypeError, "text", raising(cause)))
		k.shows(exc, "TypeError('text')")
		k.same(k.attr(exc, "__cause__"), cause)
		k.same(k.attr(exc, "__context__"), cause)
		k.shows(k.attr(exc, "__suppress_context__"), "True")
	}},
	{"ErrFormatFromCause", steals, func(k *kit) {
		cause := k.call("thrown")
		k.counts(cause, 0, func() { objects.ErrClear(objects.ErrFormatFromCause(objects.ExcTypeError, "text", raising(cause))) })
	}},

	{"FrameStackPush", "puts a value on top, for FrameStackPop to take", func(k *kit) {
		frame, value := k.suspended("echoing").Iframe, k.call("Thing")
		vm.FrameStackPush(frame, value)
		k.same(objects.FrameStackPeek(frame), value)
		k.same(vm.FrameStackPop(frame), value)
	}},
	{"FrameStackPop", "hands over the reference that FrameStackPush stole", func(k *kit) {
		frame, value := k.suspended("plain").Iframe, k.call("Thing")
		k.counts(value, 0, func() { vm.FrameStackPush(frame, value) })
		k.counts(value, 0, func() { vm.FrameStackPop(frame) })
	}},
	{"StackLevel", "counts the values on the stack, and not the variables", func(k *kit) {
		k.equal(vm.StackLevel(k.suspended("holding", objects.None()).Iframe), 0)
		k.equal(vm.StackLevel(k.suspended("cluttered").Iframe), 2)
	}},
	{"GetExceptionHandler", "finds the handler around a yield, and none before the body", func(k *kit) {
		frame := k.suspended("guarded").Iframe
		found, level, handler, wantsLasti := vm.GetExceptionHandler(frame, frame.InstrPtr-1)
		k.equal([4]any{found, level, handler > frame.InstrPtr, wantsLasti}, [4]any{true, 0, true, false})
		found, _, _, _ = vm.GetExceptionHandler(frame, 0)
		k.equal(found, false)
	}},
	{"TraceBackHere", "adds the frame to the front of the traceback", func(k *kit) {
		exc := k.call("raised")
		vm.TraceBackHere(k.suspended("plain").Iframe, raising(exc))
		k.shows(k.call("names_of", k.attr(exc, "__traceback__")), "['plain', 'caught', 'fail']")
	}},
	{"DoMonitorExc", "returns the error while no tool is watching", func(k *kit) {
		frame, err := k.suspended("plain").Iframe, k.failure()
		k.equal(vm.DoMonitorExc(frame, frame.InstrPtr, vm.MonitoringEventRaise, err), err)
	}},
	{"HandlePending", "returns no error while nothing is waiting", func(k *kit) {
		k.shows(vm.HandlePending(objects.ThreadStateGet()), "nil")
	}},

	{"EnterRecursivePy", "returns a RecursionError when there are too many frames", func(k *kit) {
		k.equal(k.headroom() > 0, true)
	}},
	{"LeaveRecursiveCallPy", "undoes one EnterRecursivePy, even one that failed", func(k *kit) {
		before := k.headroom()
		k.equal(k.headroom(), before)
	}},
	{"EvalFrame", "leaves the depth and the thread as it found them, however the frame ends", func(k *kit) {
		tstate := objects.ThreadStateGet()
		headroom, frame, item := k.headroom(), tstate.CurrentFrame, tstate.ExcInfo
		objects.GeneratorSend(k.suspended("delegating", k.call("plain")), objects.None())
		objects.GeneratorThrow(k.suspended("delegating", k.call("plain")), k.call("thrown"))
		objects.GeneratorThrow(objects.GenCast(k.call("plain")), k.call("thrown"))
		k.equal(k.headroom(), headroom)
		k.equal(tstate.CurrentFrame == frame && tstate.ExcInfo == item, true)
	}},
}
