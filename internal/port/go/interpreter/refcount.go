// Counting references, and freeing an object when its count reaches zero.

package main

import "genmirror/objects"

// Object is any Python object. Each is a pointer to a struct that starts with its head.
type Object = objects.Object

// counted is an object of ours, or of the translated code's.
type counted interface {
	Head() *objects.ObjectHead
}

// value is an object that this package defines, and that can be freed.
type value interface {
	counted
	class() *Type
	// traverse visits each reference that the object holds, in the order in which
	// CPython drops them. It may visit nil.
	traverse(visit func(Object))
}

const (
	// immortal is a count that never falls to zero.
	immortal = 1 << 30
	// freed is the count of a freed object, which a stray incref cannot bring back.
	freed = -1 << 30

	// These stand for a GCIndex in objects that the collector is not shown.
	untracked, neverFreed = -1, -2
)

// static is the head of an object that is never freed, such as None or a built-in type.
var static = objects.ObjectHead{Refcnt: immortal, GCIndex: neverFreed}

func headOf(o Object) *objects.ObjectHead { return objects.HeadOf(o) }

// incref and decref allow nil.
func incref(o Object) {
	if head := headOf(o); head != nil {
		head.Refcnt++
	}
}

func decref(o Object) { objects.Decref(o) }

func newRef(o Object) Object {
	incref(o)
	return o
}

func increfAll(items []Object) {
	for _, item := range items {
		incref(item)
	}
}

// decrefAll drops the last item first, as a tuple, a list or a stack does.
func decrefAll(items []Object) {
	for i := len(items) - 1; i >= 0; i-- {
		decref(items[i])
	}
}

func visitAll(items []Object, visit func(Object)) {
	for i := len(items) - 1; i >= 0; i-- {
		visit(items[i])
	}
}

// setRef steals a reference for a field. The old value is dropped last, since its
// finalizer may look at the field.
func setRef(field *Object, o Object) {
	old := *field
	*field = o
	decref(old)
}

// track gives a new object its first reference, and shows it to the collector.
func track(o Object, head *objects.ObjectHead) {
	head.Refcnt, head.GCIndex = 1, int32(len(tracked))
	tracked = append(tracked, o)
	if checking {
		noteMade(o)
	}
}

// alloc tracks an object that has just been made, and returns it.
func alloc[T counted](o T) T {
	track(o, o.Head())
	return o
}

// Decref frees an object when its last reference goes.
func (*memory) Decref(o Object) {
	head := headOf(o)
	head.Refcnt--
	if head.Refcnt > 0 {
		return
	} else if i, ok := o.(*Int); ok && !checking {
		freeInts.put(i)
		return
	} else if head.GCIndex == neverFreed {
		head.Refcnt = immortal // None is returned with no incref, so its count keeps falling.
		return
	} else if head.Refcnt < 0 {
		failCount(o)
	} else if deallocating > 50_000 {
		// Like CPython's trashcan, this leaves the rest of a very long chain until the stack has unwound.
		clearWeakrefs(o)
		postponed = append(postponed, newRef(o))
		return
	}

	// The commonest types are named, so that Go inlines their methods and they can be reused.
	deallocating++
	switch o := o.(type) {
	case *objects.Generator:
		objects.GenType.Dealloc(o)
	case *objects.Coroutine:
		objects.CoroType.Dealloc(o)
	case *objects.AsyncGenASend:
		objects.AsyncGenASendType.Dealloc(o)
	case *objects.AsyncGenWrappedValue:
		objects.AsyncGenWrappedValueType.Dealloc(o)
	case *Instance:
		if !isResurrected(o, o.typ) {
			o.traverse(decref)
			if free(o, head) {
				freeInstances.put(o)
			}
		}
	case *Exception:
		if !isResurrected(o, o.typ) {
			o.traverse(decref)
			if free(o, head) {
				freeExceptions.put(o)
			}
		}
	case *Tuple:
		o.traverse(decref)
		if free(o, head) {
			freeTuples.put(o)
		}
	case *Traceback:
		o.traverse(decref)
		if free(o, head) {
			freeTracebacks.put(o)
		}
	case *FrameObject:
		o.traverse(decref)
		if free(o, head) {
			freeFrameObjects.put(o)
		}
	case value:
		clearWeakrefs(o)
		o.traverse(decref)
		discard(o, head)
	default:
		typeOf(o).dealloc(o)
	}
	for len(postponed) > 0 && deallocating == 1 {
		o, postponed = postponed[0], postponed[1:]
		decref(o)
	}
	deallocating--
}

// deallocating is how many objects are being freed, and postponed wait for them.
var (
	deallocating int
	postponed    []Object
)

// isResurrected runs the `__del__` of an object that has no references, and reports
// whether that gave it one. If not, its weak references are cleared.
func isResurrected(o Object, t *Type) bool {
	if t.hasFinalizer() && finalizeFromDealloc(o, headOf(o)) {
		return true
	}
	clearWeakrefs(o)
	return false
}

// finalizeFromDealloc finalizes an object whose count is zero, and reports whether
// that gave it a new reference.
func finalizeFromDealloc(o Object, head *objects.ObjectHead) bool {
	if head.Finalized {
		return false
	}
	head.Refcnt++
	finalize(o, head)
	head.Refcnt--
	return head.Refcnt > 0
}

// finalize runs an object's finalizer, but only once in its life (PEP 442).
func finalize(o Object, head *objects.ObjectHead) {
	if head.Finalized {
		return
	}
	if gen := objects.GenCast(o); gen != nil {
		head.Finalized = true
		gen.Finalize() // The three types' tables all have this.
	} else if t := typeOf(o); t.hasFinalizer() {
		head.Finalized = true
		t.finalize(o)
	}
}

// free is the end of an object that holds nothing more. It reports whether the object
// may be used again. In a checking build it may not, so that any later use is noticed.
func free(o Object, head *objects.ObjectHead) bool {
	if head.Refcnt > 0 {
		return false // It is garbage in a cycle, and the collector frees it when the rest has let go.
	}
	untrack(head)
	head.Refcnt = freed
	if checking {
		noteFreed(o)
	}
	return !checking
}

// discard is free, for an object that is not going on a free list. An unused slot of some
// stack may still point to the object, and keeps all that it leads to from Go's collector.
// So a mutable one is emptied, since it may lead to ever newer objects.
func discard(o Object, head *objects.ObjectHead) {
	if !free(o, head) {
		return
	}
	switch o := o.(type) {
	case *List:
		o.items = nil
	case *Cell:
		o.contents = nil
	case *Dict:
		*o = Dict{ObjectHead: *head}
	case *Instance:
		o.dict = Dict{}
	case *Function:
		o.dict = Dict{}
	case *Exception:
		*o = Exception{Instance: Instance{ObjectHead: *head}}
	case *FrameObject:
		*o = FrameObject{ObjectHead: *head}
	}
}

// A freeList keeps freed objects for reuse, which is quicker than Go's allocator.
type freeList[T any] struct {
	count uint
	items [32]*T
}

// get returns an object that may still hold its old contents.
func (l *freeList[T]) get() *T {
	if n := l.count - 1; n < uint(len(l.items)) {
		l.count = n
		return l.items[n]
	}
	return new(T)
}

func (l *freeList[T]) getEmpty() *T {
	o := l.get()
	*o = *new(T)
	return o
}

func (l *freeList[T]) put(o *T) {
	if n := l.count; n < uint(len(l.items)) {
		l.items[n], l.count = o, n+1
	}
}
