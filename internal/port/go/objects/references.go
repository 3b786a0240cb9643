// This file and counting.go have all that the translated code does to manage
// memory. As written, nothing is counted, and Go's collector frees the objects. A
// port that counts references either sets Memory, or puts its own bodies in
// counting.go and in the first part of this file.
//
// None, True and False are immortal, as in CPython. They are returned and pushed
// with no Incref, so Decref must never free them.

package objects

// A Visitor is shown each reference that an object holds, and never nil.
type Visitor = func(Object)

// A MemoryManager counts references. Each method is the body of the function
// that names it, and is never given nil. New is given a nil pointer of the
// type that is wanted.
type MemoryManager interface {
	Incref(o Object)
	Decref(o Object)
	New(like Object) Object
	Free(o Object)
	ClassOf(exc Object) Object
	TraverseFrame(frame *Frame, visit Visitor)
	PopFrame(tstate *ThreadState, frame *Frame)
	LinkFrameObject(frameObj Object, gen *GenObject)
}

// Memory is nil in a port that counts nothing.
var Memory MemoryManager

// ObjectGCNew returns a new reference to an object whose fields are still to be
// set. A GenObject from a free list may keep its ExcState, which is used again.
func ObjectGCNew[T any, P interface {
	*T
	Object
}]() P {
	if Memory != nil {
		return Memory.New(P(nil)).(P)
	}
	return new(T)
}

// ObjectGCDel frees an object that has dropped all that it held. A GenObject
// still has its Iframe, which is to be freed with it.
func ObjectGCDel(o Object) {
	if Memory != nil {
		Memory.Free(o)
	}
}

// ExceptionInstanceClass returns a borrowed reference to an exception's class.
// The translated code only counts it, so it may be nil.
func ExceptionInstanceClass(exc Object) Object {
	if Memory != nil {
		return Memory.ClassOf(exc)
	}
	return nil
}

// FrameTraverse visits a frame's frame object, function and code, and then its
// variables and its stack.
func FrameTraverse(frame *Frame, visit Visitor) {
	if Memory != nil {
		Memory.TraverseFrame(frame, visit)
	}
}

// ThreadStatePopFrame frees an ordinary call's frame, which has been cleared.
func ThreadStatePopFrame(tstate *ThreadState, frame *Frame) {
	if Memory != nil {
		Memory.PopFrame(tstate, frame)
	}
}

// LinkFrameObject tells what FrameGetFrameObject has just returned which
// generator it belongs to, for f_generator and clear(). It borrows both, and the
// link must not keep the generator alive.
func LinkFrameObject(frameObj Object, gen *GenObject) {
	if Memory != nil {
		Memory.LinkFrameObject(frameObj, gen)
	}
}

// The rest is written in terms of the functions above.

// isNil works for an Object, and for a pointer to one kind of object.
func isNil[T Object](o T) bool {
	var null T
	return Object(o) == Object(null)
}

// NewRef takes a reference to o, and returns it. o may be a nil Object.
func NewRef[T Object](o T) T {
	Incref(o)
	return o
}

// NewRefItems takes a reference to each item of a slice that stands for a tuple.
func NewRefItems(items []Object) []Object {
	for _, item := range items {
		Incref(item)
	}
	return items
}

// ClearError is Clear for an error.
func ClearError(place *error) {
	old := *place
	*place = nil
	ErrClear(old)
}

// ClearItems is Clear for a slice that stands for a tuple, which drops its last
// item first.
func ClearItems(place *[]Object) {
	old := *place
	*place = nil
	for i := len(old) - 1; i >= 0; i-- {
		Decref(old[i])
	}
}

// Visit shows a Visitor one reference, unless it is nil.
func Visit[T Object](o T, visit Visitor) {
	if !isNil(o) {
		visit(o)
	}
}

// VisitError is Visit for an error.
func VisitError(err error, visit Visitor) {
	if err != nil {
		visit(ErrGetRaisedException(err))
	}
}

// VisitItems is Visit for a slice that stands for a tuple.
func VisitItems(items []Object, visit Visitor) {
	for _, item := range items {
		visit(item)
	}
}
