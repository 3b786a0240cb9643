// What the smaller layer asks for in place of the fields of Frame and ThreadState,
// and the contracts that differ there. The translator makes the accessors' names.

package objects

// FrameRef is the port's own frame. Make it an alias of a pointer or an
// interface, so that it can be nil.
type FrameRef any

// ThreadRef is the port's own state of a Python thread.
type ThreadRef any

// FrameGetExecutable returns a frame's code, which a finished frame still has.
//
// References: it returns a borrowed reference.
func FrameGetExecutable(frame FrameRef) CodeObject {
	panic("not implemented")
}

// FrameClearExecutable drops a frame's code, as its generator is freed. A port
// that counts nothing can leave this empty.
func FrameClearExecutable(frame FrameRef) {
}

// FrameGetPrevious returns the frame that resumed this one, or nil. Only an
// invariant calls this.
func FrameGetPrevious(frame FrameRef) FrameRef {
	panic("not implemented")
}

// FrameSetPrevious sets the frame that f_back leads to, which may be nil.
func FrameSetPrevious(frame, previous FrameRef) {
	panic("not implemented")
}

// FrameGetGenerator returns what FrameSetGenerator last stored.
//
// References: it returns a borrowed reference.
func FrameGetGenerator(frame FrameRef) *GenObject {
	panic("not implemented")
}

// FrameSetGenerator stores a frame's generator while the frame is on the stack,
// and nil when it leaves. EvalFrame finds its generator by this.
//
// References: it borrows gen.
func FrameSetGenerator(frame FrameRef, gen *GenObject) {
	panic("not implemented")
}

// FrameClearExceptCode releases all that a finished frame holds but its code:
// its stack from the top, its variables from the last, and its function.
//
// If the frame has a frame object that something else still holds, those move
// to that object instead. The frame may be suspended, and never runs again. A
// port that holds it on a goroutine ends that here.
func FrameClearExceptCode(frame FrameRef) {
	panic("not implemented")
}

// FrameGetFrameObject returns what Python code sees as this frame. It is the
// same object each time.
//
// References: it returns a borrowed reference.
func FrameGetFrameObject(frame FrameRef) Object {
	panic("not implemented")
}

// GetBaseCodeUnit returns the name and argument of the opcode at which a frame
// will resume, as the compiler emitted it.
//
// A port with no RESUME may give any other name. Its close() then always runs
// the frame.
func GetBaseCodeUnit(frame FrameRef) (string, int) {
	return "", 0
}

// ThreadStateGet returns the state of the Python thread that is calling.
//
// A body that runs on a goroutine of its own has the state of the thread that
// resumed it.
func ThreadStateGet() ThreadRef {
	panic("not implemented")
}

// ThreadStateGetCurrentFrame returns the frame on top of the thread's stack, or
// nil.
func ThreadStateGetCurrentFrame(tstate ThreadRef) FrameRef {
	panic("not implemented")
}

// ThreadStateSetCurrentFrame puts a suspended frame on top of the thread's
// stack while throw() passes through it, and afterwards puts back the old top.
func ThreadStateSetCurrentFrame(tstate ThreadRef, frame FrameRef) {
	panic("not implemented")
}

// ThreadStateGetExcInfo returns the top of the thread's stack of handled
// exceptions, which starts as one empty item.
//
// An `except` block keeps its exception in that item's ExcValue. A bare `raise`
// and `__context__` take the first that is set along PreviousItem.
func ThreadStateGetExcInfo(tstate ThreadRef) *ErrStackItem {
	panic("not implemented")
}

// ThreadStateSetExcInfo makes an item the top of that stack.
func ThreadStateSetExcInfo(tstate ThreadRef, item *ErrStackItem) {
	panic("not implemented")
}

// ThreadStateGetCoroutineOriginTrackingDepth returns what
// `sys.set_coroutine_origin_tracking_depth` has set, or 0.
func ThreadStateGetCoroutineOriginTrackingDepth(tstate ThreadRef) int {
	return 0
}

// ThreadStateGetAsyncGenFirstiter returns the `firstiter` that
// `sys.set_asyncgen_hooks` has set, or nil.
//
// References: it returns a borrowed reference.
func ThreadStateGetAsyncGenFirstiter(tstate ThreadRef) Object {
	return nil
}

// ThreadStateGetAsyncGenFinalizer returns the `finalizer` that
// `sys.set_asyncgen_hooks` has set, or nil.
//
// References: it returns a borrowed reference.
func ThreadStateGetAsyncGenFinalizer(tstate ThreadRef) Object {
	return nil
}

// EvalFrame runs a generator's frame on top of the thread's stack until it
// yields, returns or fails, and gives the value or the error.
//
// What was sent is on top of the frame's stack, even if it has not started.
// With throwflag, the frame begins by raising that. A `yield from` or an
// `await` keeps its delegate on the stack, and a StopIteration that is thrown
// in there is its result. A `yield` in an async generator wraps its value with
// AsyncGenValueWrapperNew. PEP 479 applies once the frame has started.
//
// However the frame leaves, do this to gen, which FrameGetGenerator gives:
//
//  1. Set gen.FrameState: FrameSuspended at a `yield`, FrameSuspendedYieldFrom
//     in a `yield from` or an `await`, and otherwise FrameCleared.
//  2. Give gen.ExcState.PreviousItem to ThreadStateSetExcInfo, and set it to nil.
//  3. Take the frame off the thread's stack, and set its previous frame and its
//     generator to nil.
//  4. If it has finished, call FrameClearExceptCode, and then ClearError on
//     gen.ExcState.ExcValue.
//
// References: it steals throwflag; it returns a new reference.
func EvalFrame(tstate objects.ThreadRef, frame objects.FrameRef, throwflag error) (objects.Object, error) {
	panic("not implemented")
}
