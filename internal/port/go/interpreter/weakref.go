// Weak references.

package main

import (
	"slices"

	"genmirror/objects"
)

// Weakref is `weakref.ref`.
type Weakref struct {
	objects.ObjectHead
	target   Object // borrowed, and nil once it has gone
	callback Object
}

var weakrefType = newType("weakref.ReferenceType", objectType)

// weakrefs holds the weak references to each object, oldest first. It borrows them,
// so it may hold one that has been freed.
var weakrefs = map[Object][]*Weakref{}

func (*Weakref) class() *Type                  { return weakrefType }
func (r *Weakref) traverse(visit func(Object)) { visit(r.callback) }

func init() {
	weakrefType.constructor(1, 2, func(a arguments) (Object, error) {
		target, callback := a.list[0], noneAsNil(a.optional(1))
		if !typeOf(target).isWeaklyReferable {
			a.refuse(target)
		}
		for _, r := range weakrefs[target] {
			if callback == nil && r.callback == nil && r.Refcnt > 0 {
				return newRef(r), nil
			}
		}
		r := alloc(&Weakref{target: target, callback: newRef(callback)})
		weakrefs[target] = append(weakrefs[target], r)
		return r, nil
	})
	weakrefType.method("__call__", 0, 0, func(a arguments) (Object, error) {
		return newRefOrNone(a.self.(*Weakref).target), nil
	})
}

// clearWeakrefs clears all the weak references to o, and then runs their callbacks,
// newest first.
func clearWeakrefs(o Object) {
	if len(weakrefs) > 0 {
		clearAndCallBack(o)
	}
}

// clearAndCallBack is apart from clearWeakrefs so that Go inlines the test.
func clearAndCallBack(o Object) { runCallbacks(takeWeakrefs(o)) }

// clearWeakrefsOfGarbage calls back only for references that are not garbage too.
func clearWeakrefsOfGarbage(garbage []Object) {
	var cleared []*Weakref
	for _, o := range garbage {
		if r, ok := o.(*Weakref); ok {
			setRef(&r.callback, nil)
		}
	}
	for _, o := range garbage {
		cleared = append(cleared, takeWeakrefs(o)...)
	}
	runCallbacks(cleared)
}

func takeWeakrefs(o Object) (cleared []*Weakref) {
	for _, r := range slices.Backward(weakrefs[o]) {
		if r.Refcnt > 0 {
			incref(r)
			r.target, cleared = nil, append(cleared, r)
		}
	}
	delete(weakrefs, o)
	return cleared
}

// runCallbacks steals the references.
func runCallbacks(cleared []*Weakref) {
	for _, r := range cleared {
		if r.callback != nil {
			result, err := call(r.callback, r)
			decref(result)
			if err != nil {
				reportUnraisable(err, "Exception ignored while calling weakref callback %R", r.callback)
			}
			setRef(&r.callback, nil)
		}
		decref(r)
	}
}
