// The rules for making, chaining and examining errors.

package runtimetest

import "genmirror/objects"

func init() { rules = append(rules, errorRules...) }

// raising returns an error for an exception that it borrows.
func raising(exc Object) error { return objects.ErrRestore(objects.NewRef(exc), nil) }

var errorRules = []rule{
	{"ErrSetNone", "makes an exception with no arguments", func(k *kit) {
		k.shows(objects.ErrSetNone(objects.ExcStopIteration), "StopIteration()")
	}},
	{"ErrSetNone", "sets `__context__` to what a caller is handling", func(k *kit) {
		k.shows(k.call("context_of", k.get("send_too_late")), "KeyError('failed')")
	}},
	{"ErrSetString", "takes the message as it is", func(k *kit) {
		k.shows(objects.ErrSetString(objects.ExcTypeError, "100%s"), "TypeError('100%s')")
	}},
	{"ErrSetString", "sets `__context__` to what a caller is handling", func(k *kit) {
		k.shows(k.call("context_of", k.get("send_too_early")), "KeyError('failed')")
	}},

	{"ErrSetObject", "sets `__context__`", func(k *kit) {
		exc, handled := k.call("thrown"), k.call("raised")
		objects.ErrSetObject(raising(exc), raising(handled))
		k.same(k.attr(exc, "__context__"), handled)
	}},
	{"ErrSetObject", "does not make an exception its own context", func(k *kit) {
		exc := k.call("thrown")
		objects.ErrSetObject(raising(exc), raising(exc))
		k.shows(k.attr(exc, "__context__"), "None")
	}},
	{"ErrSetObject", "cuts a chain that would become a cycle", func(k *kit) {
		exc, handled, middle := k.call("thrown"), k.call("raised"), k.call("raised")
		k.call("chain", handled, middle, exc)
		objects.ErrSetObject(raising(exc), raising(handled))
		k.same(k.attr(handled, "__context__"), middle)
		k.shows(k.attr(middle, "__context__"), "None")
	}},
	{"ErrSetObject", "copes with a chain that is a cycle already", func(k *kit) {
		exc, handled, other := k.call("thrown"), k.call("raised"), k.call("raised")
		k.call("chain", handled, other, handled)
		objects.ErrSetObject(raising(exc), raising(handled))
		k.same(k.attr(exc, "__context__"), handled)
	}},

	{"ErrRestore", "replaces the traceback only if it is given one", func(k *kit) {
		exc := k.call("raised")
		own, other := k.attr(exc, "__traceback__"), k.attr(k.call("raised"), "__traceback__")
		k.same(k.attr(objects.ErrGetRaisedException(raising(exc)), "__traceback__"), own)
		k.same(k.attr(objects.ErrGetRaisedException(objects.ErrRestore(exc, other)), "__traceback__"), other)
	}},
	{"ErrGetRaisedException", "returns the same exception each time", func(k *kit) {
		exc, err := k.call("thrown"), objects.ErrSetNone(objects.ExcTypeError)
		k.same(objects.ErrGetRaisedException(raising(exc)), exc)
		k.same(objects.ErrGetRaisedException(err), objects.ErrGetRaisedException(err))
	}},
	{"ErrGivenExceptionMatches", "accepts the class, a subclass, or an instance of either", func(k *kit) {
		for _, given := range []Object{objects.ExcStopIteration, k.get("Done"), k.call("Done")} {
			k.equal(objects.ErrGivenExceptionMatches(given, objects.ExcStopIteration), true)
		}
		for _, given := range []Object{objects.ExcBaseException, k.call("thrown"), k.get("Thing"), objects.None()} {
			k.equal(objects.ErrGivenExceptionMatches(given, objects.ExcStopIteration), false)
		}
	}},
	{"ErrNormalizeException", "calls the class with no value, a tuple's items, or the one value", func(k *kit) {
		normalized := func(value Object) Object {
			exc, _ := objects.ErrNormalizeException(objects.ExcValueError, value, nil)
			return exc
		}
		k.shows(normalized(nil), "ValueError()")
		k.shows(normalized(objects.None()), "ValueError()")
		k.shows(normalized(k.call("arguments", objects.True(), objects.None())), "ValueError(True, None)")
		k.shows(normalized(k.call("thrown")), "ValueError(KeyError('thrown'))")
	}},
	{"ErrNormalizeException", "keeps an instance of the class, and the traceback", func(k *kit) {
		done, given := k.call("Done"), k.attr(k.call("raised"), "__traceback__")
		exc, tb := objects.ErrNormalizeException(objects.ExcStopIteration, done, given)
		k.same(exc, done)
		k.same(tb, given)
	}},
	{"ErrNormalizeException", "returns the failure to call the class, with its own traceback", func(k *kit) {
		exc, tb := objects.ErrNormalizeException(k.get("Broken"), nil, k.attr(k.call("raised"), "__traceback__"))
		k.shows(exc, "KeyError('failed')")
		k.shows(k.call("names_of", tb), "['__init__', 'fail']")
	}},
	{"ExceptionGetTraceback", "returns the traceback, or else nil and not None", func(k *kit) {
		exc := k.call("raised")
		k.same(objects.ExceptionGetTraceback(exc), k.attr(exc, "__traceback__"))
		k.shows(objects.ExceptionGetTraceback(k.call("thrown")), "nil")
	}},
	{"StopIterationNew", "keeps a tuple or an exception whole", func(k *kit) {
		for _, value := range []Object{k.call("arguments", objects.True(), objects.None()), k.call("Done")} {
			k.same(k.attr(objects.StopIterationNew(value), "value"), value)
		}
	}},
	{"StopIterationValue", "returns the field or None, whatever a subclass says", func(k *kit) {
		k.shows(objects.StopIterationValue(k.call("Done", objects.True())), "True")
		k.shows(objects.StopIterationValue(k.call("Done")), "None")
		k.shows(objects.StopIterationValue(objects.ErrGetRaisedException(objects.ErrSetNone(objects.ExcStopIteration))), "None")
	}},
}
