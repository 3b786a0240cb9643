// Counting references, and freeing an object when its count reaches zero.

package main

import "genmirror/objects"

// Object is any Python object. None, bools and floats are plain Go values,
// which are not counted, and so are the interpreter's own functions.
type Object = objects.Object

// counted is an object that has a count: one of ours, or of the translated code's.
type counted interface {
	Head() *objects.ObjectHead
}

// value is a counted object that this package defines.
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
)

// static is the head of an object that outlasts every program.
var static = objects.ObjectHead{Refcnt: immortal, GCIndex: -1}

// headOf returns nil for an object that is not counted, and for nil.
func headOf(o Object) *objects.ObjectHead {
	// Naming every type is much quicker than asking for the method.
	switch o := o.(type) {
	case *objects.Generator:
		return &o.ObjectHead
	case *objects.Coroutine:
		return &o.ObjectHead
	case *objects.AsyncGenerator:
		return &o.ObjectHead
	case *objects.AsyncGenASend:
		return &o.ObjectHead
	case *objects.AsyncGenWrappedValue:
		return &o.ObjectHead
	case *Int:
		return &o.ObjectHead
	case *Str:
		return &o.ObjectHead
	case *Tuple:
		return &o.ObjectHead
	case *Dict:
		return &o.ObjectHead
	case *Code:
		return &o.ObjectHead
	case *Function:
		return &o.ObjectHead
	case *Type:
		return &o.ObjectHead
	case *Instance:
		return &o.ObjectHead
	case *Exception:
		return &o.ObjectHead
	case *objects.AsyncGenAThrow:
		return &o.ObjectHead
	case *objects.CoroWrapper:
		return &o.ObjectHead
	case *List:
		return &o.ObjectHead
	case *Range:
		return &o.ObjectHead
	case *RangeIterator:
		return &o.ObjectHead
	case *Iterator:
		return &o.ObjectHead
	case *Record:
		return &o.ObjectHead
	case *Method:
		return &o.ObjectHead
	case *Cell:
		return &o.ObjectHead
	case *Traceback:
		return &o.ObjectHead
	case *FrameObject:
		return &o.ObjectHead
	case *Weakref:
		return &o.ObjectHead
	}
	return nil
}

func incref(o Object) {
	if head := headOf(o); head != nil {
		head.Refcnt++
	}
}

func newRef(o Object) Object {
	incref(o)
	return o
}

// decref drops a reference. Like incref, it allows nil.
func decref(o Object) {
	if o != nil {
		heap.Decref(o)
	}
}

// Decref has the body, so that the translated code reaches it in one call.
func (*memory) Decref(o Object) {
	if i, ok := o.(*Int); ok && !checking {
		i.release()
	} else if head := headOf(o); head != nil {
		if head.Refcnt--; head.Refcnt <= 0 {
			dealloc(o, head)
		}
	}
}

// release is decref for an int, unless the counts are being checked.
func (i *Int) release() {
	if i.Refcnt--; i.Refcnt == 0 {
		freeInts.put(i)
	}
}

func isConstant(o Object) bool {
	_, ok := o.(objects.Constant)
	return ok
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

func dealloc(o Object, head *objects.ObjectHead) {
	if head.Refcnt < 0 {
		failCount(o)
	}
	// Like CPython's trashcan, this leaves the rest of a very long chain until the stack has unwound.
	if deallocating > 50_000 {
		clearWeakrefs(o)
		postponed = append(postponed, o)
		return
	}
	deallocating++
	if t := generatorTypeOf(o); t != nil {
		t.dealloc(o)
	} else {
		deallocValue(o, head)
	}
	for deallocating == 1 && len(postponed) > 0 {
		o, postponed = postponed[0], postponed[1:]
		dealloc(o, headOf(o))
	}
	deallocating--
}

// deallocating is how many calls of dealloc are running, and postponed wait for them.
var (
	deallocating int
	postponed    []Object
)

func deallocValue(o Object, head *objects.ObjectHead) {
	v := o.(value)
	if v.class().isClass && finalizeFromDealloc(o, head) {
		return
	}
	clearWeakrefs(o)
	untrack(head)
	v.traverse(decref)
	free(o, head)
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
	if finalizer := typeOf(o).finalize; finalizer != nil && !head.Finalized {
		head.Finalized = true
		finalizer(o)
	}
}

// free is the end of an object that holds nothing more.
func free(o Object, head *objects.ObjectHead) {
	if head.Refcnt > 0 {
		return // It is garbage in a cycle, and the collector frees it when the rest has let go.
	}
	untrack(head)
	head.Refcnt = freed
	if checking {
		noteFreed(o)
		return // It is never reused, so that any later use is noticed.
	}
	switch o := o.(type) {
	case *Tuple:
		freeTuples.put(o)
	case *Dict:
		freeDicts.put(o)
	case *Instance:
		freeInstances.put(o)
	case *Exception:
		freeExceptions.put(o)
	case *Traceback:
		freeTracebacks.put(o)
	case *objects.AsyncGenASend:
		freeAsends.put(o)
	case *objects.AsyncGenWrappedValue:
		freeWrapped.put(o)
	case *objects.Generator, *objects.Coroutine, *objects.AsyncGenerator:
		gen := objects.GenCast(o)
		frameOf(gen.Iframe).recycle()
		freeGenerators.put(gen)
	}
}

// A freeList keeps freed objects for reuse, which is quicker than Go's allocator.
type freeList[T any] struct {
	count int
	items [32]*T
}

// get returns an object that may still hold its old contents.
func (l *freeList[T]) get() *T {
	if l.count == 0 {
		return new(T)
	}
	l.count--
	return l.items[l.count]
}

func (l *freeList[T]) getEmpty() *T {
	o := l.get()
	*o = *new(T)
	return o
}

func (l *freeList[T]) put(o *T) {
	if uint(l.count) < uint(len(l.items)) {
		l.items[l.count] = o
		l.count++
	}
}
