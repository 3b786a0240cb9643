package objects

import "os"

// The smaller layer's accessors, over the module's own frame and thread. The one that the
// environment names makes a mistake.

type (
	FrameRef  = *Frame
	ThreadRef = *ThreadState
)

func unless[T any](name string, right T) (wrong T) {
	if os.Getenv("WRONG") == name {
		return wrong
	}
	return right
}

func FrameGetExecutable(f FrameRef) CodeObject { return unless("FrameGetExecutable", f.Executable) }
func FrameGetPrevious(f FrameRef) FrameRef     { return f.Previous }
func FrameSetPrevious(f, previous FrameRef)    { f.Previous = unless("FrameSetPrevious", previous) }
func FrameGetGenerator(f FrameRef) *GenObject  { return f.Generator }

func FrameSetGenerator(f FrameRef, gen *GenObject) { f.Generator = unless("FrameSetGenerator", gen) }

func FrameClearExecutable(f FrameRef) {
	if unless("FrameClearExecutable", true) {
		Clear(&f.Executable)
	}
}

func ThreadStateGetCurrentFrame(t ThreadRef) FrameRef { return t.CurrentFrame }

func ThreadStateSetCurrentFrame(t ThreadRef, f FrameRef) {
	t.CurrentFrame = unless("ThreadStateSetCurrentFrame", f)
}

func ThreadStateGetExcInfo(t ThreadRef) *ErrStackItem {
	return unless("ThreadStateGetExcInfo", t.ExcInfo)
}

func ThreadStateSetExcInfo(t ThreadRef, item *ErrStackItem) {
	if item != nil && unless("ThreadStateSetExcInfo", true) {
		t.ExcInfo = item
	}
}

func ThreadStateGetCoroutineOriginTrackingDepth(t ThreadRef) int {
	return unless("ThreadStateGetCoroutineOriginTrackingDepth", t.CoroutineOriginTrackingDepth)
}

func ThreadStateGetAsyncGenFirstiter(t ThreadRef) Object {
	return unless("ThreadStateGetAsyncGenFirstiter", t.AsyncGenFirstiter)
}

func ThreadStateGetAsyncGenFinalizer(t ThreadRef) Object {
	return unless("ThreadStateGetAsyncGenFinalizer", t.AsyncGenFinalizer)
}
