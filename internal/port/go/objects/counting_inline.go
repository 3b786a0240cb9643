//go:build inline

package objects

import "unsafe"

// Inline reports whether the build tag inline is set. The commonest functions of
// the runtime then have their bodies here and in runtime.go, as they would in a
// port that has written its own, and Go compiles them into their callers.
//
// It is for a runtime whose objects all suit HeadOf, and that keeps each stack in
// its FrameBase and its recursion count in its ThreadBase.
const Inline = true

// Incref takes a reference to o, unless o is nil.
func Incref(o Object) {
	if head := HeadOf(o); head != nil {
		head.Refcnt++
	}
}

// Decref drops a reference to o, unless o is nil. Memory is asked to drop only
// the last one.
func Decref(o Object) { decref(o, dropLast) }

func dropLast(o Object) { Memory.Decref(o) }

// decref takes the rare case as an argument, which keeps Decref within the size
// that Go will inline.
func decref(o Object, dropLast func(Object)) {
	if head := HeadOf(o); head != nil {
		if head.Refcnt > 1 {
			head.Refcnt--
		} else {
			dropLast(o)
		}
	}
}

// ErrClear drops an error, unless it is nil.
func ErrClear(err error) {
	if err != nil {
		dropError(err)
	}
}

func dropError(err error) { Decref(ErrGetRaisedException(err)) }

// SetRef steals o, stores it, and only then drops what was there.
func SetRef[T Object](place *T, o T) {
	old := *place
	*place = o
	decref(old, dropLast)
}

// Clear sets a field to nil, and then drops what it held.
func Clear[T Object](place *T) {
	old := *place
	*place = *new(T)
	decref(old, dropLast)
}

// HeadOf is the C's cast to PyObject*. The object must be nil, or a pointer to a
// struct that starts with its ObjectHead. An interface value is two words, and
// the second is that pointer.
func HeadOf(o Object) *ObjectHead { return (*[2]*ObjectHead)(unsafe.Pointer(&o))[1] }
