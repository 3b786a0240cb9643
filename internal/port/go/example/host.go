package main

import (
	"fmt"
	"strings"

	"genmirror/objects"
	"genmirror/vm"
)

// This file stands in for an interpreter, and is not for copying. Its only
// iterators are generators, and its exceptions have no subclasses, context or
// traceback. A function of the runtime that is not defined here panics.
type (
	objectsHost struct{ objects.Runtime }
	vmHost      struct{ vm.Runtime }
)

func init() { objects.Host, vm.Host = objectsHost{}, vmHost{} }

// A function is the name of a generator function. It serves as its code too.
type function string

func (fn function) GetName() objects.Object     { return string(fn) }
func (fn function) GetQualname() objects.Object { return string(fn) }
func (fn function) GetFlags() int               { return objects.CoGenerator }

// An exception is both the object and the error that raises it.
type exception struct{ class, arg objects.Object }

func (e *exception) Error() string {
	name := strings.TrimPrefix(fmt.Sprint(e.class), "Exc")
	if e.arg == nil {
		return name
	}
	return fmt.Sprintf("%s: %v", name, e.arg)
}

var (
	keyError       objects.Object = objects.Constant("ExcKeyError")
	recursionError objects.Object = objects.Constant("ExcRecursionError")
)

func (objectsHost) ErrSetNone(class objects.Object) error { return &exception{class, nil} }

func (objectsHost) ErrSetString(class objects.Object, message string) error {
	return &exception{class, message}
}

func (objectsHost) ErrFormatFromCause(class objects.Object, message string, _ error) error {
	return &exception{class, message}
}

func (objectsHost) StopIterationNew(value objects.Object) objects.Object {
	return &exception{objects.ExcStopIteration, value}
}

func (objectsHost) StopIterationValue(exc objects.Object) objects.Object {
	if value := exc.(*exception).arg; value != nil {
		return value
	}
	return objects.None()
}

func (objectsHost) ErrRestore(exc, _ objects.Object) error              { return exc.(*exception) }
func (objectsHost) ErrGetRaisedException(err error) objects.Object      { return err }
func (objectsHost) ExceptionGetTraceback(objects.Object) objects.Object { return nil }

func (objectsHost) ErrGivenExceptionMatches(given, class objects.Object) bool {
	return objects.ObjectTypeCheck(given, class)
}

func (objectsHost) ObjectTypeCheck(o, class objects.Object) bool {
	exc, ok := o.(*exception)
	return ok && (class == exc.class || class == objects.ExcBaseException)
}

func (objectsHost) ErrFormatUnraisable(err error, _ string, _ objects.Object) {
	fmt.Println("  unraisable", err)
}

func (objectsHost) HasSlot(_ objects.Object, slot string) bool { return slot == "tp_iternext" }

func (objectsHost) CallSlot(gen objects.Object, _ string) (objects.Object, error) {
	return objects.GenType.Iternext(gen.(*objects.Generator))
}

func (objectsHost) ObjectCallMethodOneArg(gen objects.Object, _ string, arg objects.Object) (objects.Object, error) {
	return objects.GeneratorSend(gen.(*objects.Generator), arg)
}

func (objectsHost) ObjectCallFinalizerFromDealloc(gen objects.Object) bool {
	gen.(*objects.Generator).Finalize()
	return false
}

func (objectsHost) ObjectClearWeakRefs(objects.Object)   {}
func (objectsHost) ThreadStateGet() *objects.ThreadState { return thread }

// GetBaseCodeUnit never finds a RESUME, so close() always resumes the body.
func (objectsHost) GetBaseCodeUnit(*objects.Frame) (string, int) { return "", 0 }

func (objectsHost) FrameStackPeek(frame *objects.Frame) objects.Object {
	stack := frameOf(frame).stack
	return stack[len(stack)-1]
}

func (vmHost) FrameStackPush(frame *objects.Frame, value objects.Object) { frameOf(frame).push(value) }
func (vmHost) FrameStackPop(frame *objects.Frame) objects.Object         { return frameOf(frame).pop() }
func (vmHost) StackLevel(frame *objects.Frame) int                       { return len(frameOf(frame).stack) }
func (vmHost) DoMonitorExc(_ *objects.Frame, _, _ int, err error) error  { return err }

var depth, recursionLimit = 0, 1000

func (vmHost) EnterRecursivePy(*objects.ThreadState) error {
	if depth++; depth > recursionLimit {
		return &exception{recursionError, "maximum recursion depth exceeded"}
	}
	return nil
}

func (vmHost) LeaveRecursiveCallPy(*objects.ThreadState) { depth-- }
