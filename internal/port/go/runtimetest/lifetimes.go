// The rules for references, and for the end of an object's life.

package runtimetest

import "genmirror/objects"

func init() {
	rules = append(rules, lifetimeRules...)
	for i := range ownerships {
		o := ownerships[i]
		rules = append(rules, rule{o.function, o.text, func(k *kit) {
			k.needCounts()
			subject := k.call(o.fixture)
			k.counts(subject, 0, func() { objects.Decref(o.use(k, subject)) })
		}})
	}
}

const (
	borrows = "borrows its argument, and returns a new reference"
	steals  = "steals its argument, and returns a new reference"
	lends   = "returns a borrowed reference"
)

// Each of these does to an object what the contract says will leave its count as it
// was, once the result has been dropped.
var ownerships = []struct {
	function, text, fixture string
	use                     func(*kit, Object) Object
}{
	{"ObjectCallFunctionObjArgs", borrows, "Thing", func(k *kit, o Object) Object { return k.call("arguments", o) }},
	{"ObjectCallMethodOneArg", borrows, "Thing", func(k *kit, o Object) Object {
		return k.must(objects.ObjectCallMethodOneArg(o, "echo", o))
	}},
	{"ObjectGetOptionalAttr", borrows, "Thing", func(k *kit, o Object) Object { return k.attr(o, "echo") }},
	{"CallSlot", borrows, "plain", func(k *kit, o Object) Object { return k.must(objects.CallSlot(o, objects.SlotTpIter)) }},
	{"UnicodeFromFormat", borrows, "Thing", func(k *kit, o Object) Object { return k.must(objects.UnicodeFromFormat("%R", o)) }},
	{"TuplePack", steals, "Thing", func(_ *kit, o Object) Object { return objects.TuplePack(objects.NewRef(o)) }},
	{"StopIterationNew", borrows, "Thing", func(_ *kit, o Object) Object { return objects.StopIterationNew(o) }},
	{"StopIterationValue", lends, "Thing", func(k *kit, o Object) Object {
		exc := k.call("Done", o)
		objects.StopIterationValue(exc)
		return exc
	}},
	{"ErrRestore", "steals the exception, which ErrGetRaisedException only lends", "thrown", func(_ *kit, o Object) Object {
		return objects.ErrGetRaisedException(raising(o))
	}},
	{"ErrSetObject", "borrows both errors", "thrown", func(k *kit, o Object) Object {
		exc, handled := k.failure(), raising(o)
		objects.ErrSetObject(exc, handled)
		objects.ErrClear(handled)
		return objects.ErrGetRaisedException(exc)
	}},
	{"ErrNormalizeException", steals, "Thing", func(_ *kit, o Object) Object {
		exc, _ := objects.ErrNormalizeException(objects.ExcValueError, objects.NewRef(o), nil)
		return exc
	}},
	{"ErrFormatUnraisable", "steals the error", "thrown", func(k *kit, o Object) Object {
		k.setUp("watch_unraisable")
		objects.ErrFormatUnraisable(raising(o), "while closing %R", objects.None())
		return k.call("events")
	}},
}

var lifetimeRules = []rule{
	{"ExceptionInstanceClass", lends, func(k *kit) {
		exc := k.call("Done", objects.None())
		k.counts(k.get("Done"), 0, func() { objects.ExceptionInstanceClass(exc) })
	}},
	{"ObjectGCDel", "leaves it to the type's Dealloc to drop what the object held", func(k *kit) {
		held := k.call("Thing")
		k.counts(held, 0, func() { objects.Decref(objects.AsyncGenValueWrapperNew(held)) })
	}},
	{"Incref", "adds one to the count", func(k *kit) {
		for _, o := range []Object{k.call("Thing"), k.call("plain")} {
			k.counts(o, +1, func() { objects.Incref(o) })
		}
	}},
	{"Decref", "deallocates a generator when its count reaches zero", func(k *kit) {
		k.needCounts()
		gen := objects.NewRef(k.suspended("cluttered"))
		objects.Decref(gen)
		k.logged("[]")
		objects.Decref(gen)
		k.equal(k.show(k.call("events")) != "[]", true)
	}},
	{"ObjectGCNew", "returns an object with one reference", func(k *kit) {
		k.needCounts()
		k.equal(k.Refcount(k.call("plain")), 1)
	}},
	{"ExceptionGetTraceback", borrows, func(k *kit) {
		exc := k.call("raised")
		k.counts(k.attr(exc, "__traceback__"), +1, func() { objects.ExceptionGetTraceback(exc) })
	}},
	{"ErrRestore", "steals the traceback", func(k *kit) {
		tb := k.attr(k.call("raised"), "__traceback__")
		k.counts(tb, 0, func() { objects.ErrClear(objects.ErrRestore(k.call("thrown"), objects.NewRef(tb))) })
	}},

	{"ObjectClearWeakRefs", "clears the weak references, and then runs their callbacks", func(k *kit) {
		gen := k.call("plain")
		k.setUp("watch_weakly", gen)
		if k.Refcount == nil {
			objects.ObjectClearWeakRefs(gen)
		}
		objects.Decref(gen)
		k.logged("[('callback', None)]")
	}},
	{"ObjectCallFinalizerFromDealloc", "runs a finalizer once in an object's life", func(k *kit) {
		if k.Refcount != nil {
			// The hook saves the generator once. It is still suspended, and is not saved again.
			k.shows(k.setUp("drop_twice"), "[(1, True), 0]")
			return
		}
		gen := k.suspended("stubborn")
		objects.ObjectCallFinalizerFromDealloc(gen)
		objects.ObjectCallFinalizerFromDealloc(gen)
		k.logged("['finalized']")
	}},
}
