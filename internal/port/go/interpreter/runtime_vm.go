// What package vm needs from an interpreter. Each function's contract is in
// vm/runtime.go, and the test kit checks it.

package main

import (
	"genmirror/objects"
	"genmirror/vm"
)

type vmRuntime struct{}

func init() { vm.Host, objects.UsesSlots = &vmRuntime{}, true }

// EvalFrame is in eval.go.

// Since UsesSlots is set, the translated code pushes and pops without calling these two.
// It also counts its own recursion in the thread, until that reaches the limit.

func (*vmRuntime) FrameStackPush(frame *objects.Frame, value Object) { frameOf(frame).push(value) }

func (*vmRuntime) FrameStackPop(frame *objects.Frame) Object { return frameOf(frame).pop() }

func (*vmRuntime) StackLevel(frame *objects.Frame) int {
	f := frameOf(frame)
	return f.Top - f.code.variableCount
}

func (*vmRuntime) GetExceptionHandler(frame *objects.Frame, offset int) (bool, int, int, bool) {
	for _, h := range frameOf(frame).code.handlers {
		if h.start <= offset && offset < h.end {
			return true, h.level, h.target, h.wantsLasti
		}
	}
	return false, 0, 0, false
}

func (*vmRuntime) TraceBackHere(frame *objects.Frame, err error) {
	if f := frameOf(frame); !f.isIncomplete() {
		f.addTraceback(exceptionOf(err))
	}
}

func (*vmRuntime) DoMonitorExc(_ *objects.Frame, _, _ int, err error) error { return err }

func (*vmRuntime) EnterRecursivePy(*objects.ThreadState) error {
	thread.Depth++
	if thread.Depth > thread.Limit {
		return raise(recursionError, "maximum recursion depth exceeded")
	}
	return nil
}

func (*vmRuntime) LeaveRecursiveCallPy(*objects.ThreadState) { thread.Depth-- }

func (*vmRuntime) HandlePending(*objects.ThreadState) error {
	collectIfDue()
	return nil
}
