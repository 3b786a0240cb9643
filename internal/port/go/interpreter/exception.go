// Exceptions and tracebacks, as objects.

package main

import (
	"slices"

	"genmirror/objects"
)

// Exception is an exception, and also the error that raises it.
type Exception struct {
	Instance
	args []Object
	// Each of these may be nil.
	traceback, context, cause Object
	// value is a StopIteration's value, a group's members, or what an AttributeError is about.
	value           Object
	suppressContext bool
}

// Traceback is one frame that an exception has passed through.
type Traceback struct {
	objects.ObjectHead
	next  Object
	frame *FrameObject
	lasti int // in code units
}

var (
	baseException      = newExceptionType("BaseException", objectType)
	generatorExit      = newExceptionType("GeneratorExit", baseException)
	systemExit         = newExceptionType("SystemExit", baseException)
	keyboardInterrupt  = newExceptionType("KeyboardInterrupt", baseException)
	exceptionType      = newExceptionType("Exception", baseException)
	arithmeticError    = newExceptionType("ArithmeticError", exceptionType)
	zeroDivisionError  = newExceptionType("ZeroDivisionError", arithmeticError)
	assertionError     = newExceptionType("AssertionError", exceptionType)
	attributeError     = newExceptionType("AttributeError", exceptionType)
	_                  = newExceptionType("EOFError", exceptionType)
	lookupError        = newExceptionType("LookupError", exceptionType)
	indexError         = newExceptionType("IndexError", lookupError)
	keyError           = newExceptionType("KeyError", lookupError)
	nameError          = newExceptionType("NameError", exceptionType)
	unboundLocalError  = newExceptionType("UnboundLocalError", nameError)
	osError            = newExceptionType("OSError", exceptionType)
	_                  = newExceptionType("TimeoutError", osError)
	runtimeError       = newExceptionType("RuntimeError", exceptionType)
	notImplemented     = newExceptionType("NotImplementedError", runtimeError)
	recursionError     = newExceptionType("RecursionError", runtimeError)
	stopAsyncIteration = newExceptionType("StopAsyncIteration", exceptionType)
	stopIteration      = newExceptionType("StopIteration", exceptionType)
	syntaxError        = newExceptionType("SyntaxError", exceptionType)
	systemError        = newExceptionType("SystemError", exceptionType)
	typeError          = newExceptionType("TypeError", exceptionType)
	valueError         = newExceptionType("ValueError", exceptionType)
	warningType        = newExceptionType("Warning", exceptionType)
	deprecationWarning = newExceptionType("DeprecationWarning", warningType)
	runtimeWarning     = newExceptionType("RuntimeWarning", warningType)
	userWarning        = newExceptionType("UserWarning", warningType)

	tracebackType = newType("traceback", objectType)

	freeExceptions freeList[Exception]
	freeTracebacks freeList[Traceback]
)

func newExceptionType(name string, base *Type) *Type {
	t := newType(name, base)
	builtins[name] = t
	return t
}

// newException steals the arguments.
func newException(t *Type, args ...Object) *Exception {
	e := freeExceptions.get()
	e.reset(t)
	e.args = e.args[:0]
	for _, arg := range args { // This is quicker than one append, for so few.
		e.args = append(e.args, arg)
	}
	e.traceback, e.context, e.cause, e.value, e.suppressContext = nil, nil, nil, nil, false
	track(e, &e.ObjectHead)
	if t == stopIteration && len(args) > 0 {
		e.value = newRef(args[0])
	}
	return e
}

func (e *Exception) Error() string { return e.typ.name }

func (e *Exception) traverse(visit func(Object)) {
	visit(e.value)
	e.Instance.traverse(visit)
	visitAll(e.args, visit)
	visit(e.traceback)
	visit(e.cause)
	visit(e.context)
}

func (*Traceback) class() *Type { return tracebackType }

func (tb *Traceback) traverse(visit func(Object)) {
	visit(tb.next)
	visit(tb.frame)
}

func (tb *Traceback) line() int { return tb.frame.frame.code.line(tb.lasti) }

func exceptionInit(a arguments) (Object, error) {
	e := a.self.(*Exception)
	if e.typ.isSubtype(osError) && len(a.list) > 1 {
		refuse("OSError with an error number")
	}
	old := e.args
	e.args = slices.Clone(a.list)
	increfAll(e.args)
	decrefAll(old)
	return None, nil
}

func exceptionRepr(a arguments) (Object, error) {
	e := a.self.(*Exception)
	args := packTuple(e.args...) // An argument's own repr may change them.
	defer decref(args)
	text, err := joinTexts(args.items, repr, ", ")
	return newText(e.typ.name+"("+text+")", err)
}

func exceptionStr(a arguments) (Object, error) {
	args := packTuple(a.self.(*Exception).args...)
	defer decref(args)
	switch {
	case len(args.items) == 0:
		return newStr(""), nil
	case len(args.items) > 1:
		return newText(repr(args))
	case a.builtin.owner == keyError:
		return newText(repr(args.items[0]))
	default:
		return newText(str(args.items[0]))
	}
}

func isExceptionOrNone(o Object) bool { return o == None || isInstance(o, baseException) }
func isTracebackOrNone(o Object) bool { return o == None || typeOf(o) == tracebackType }

func init() {
	for _, builtin := range builtins {
		if t, ok := builtin.(*Type); ok && t.isSubtype(baseException) {
			t.constructor(0, unlimited, func(a arguments) (Object, error) {
				if class := a.self.(*Type); class.isSubtype(osError) && class.isClass {
					return initialize(newException(class), a.list, a.keywords) // Only `__init__` gives it arguments.
				}
				increfAll(a.list)
				return initialize(newException(a.self.(*Type), a.list...), a.list, a.keywords)
			}, anyKeyword)
			t.method("__init__", 0, unlimited, exceptionInit)
			if t.attributes["__str__"] != nil {
				t.method("__str__", 0, 0, exceptionStr)
			}
		}
	}
	syntaxError.construct = nil // An `except` may name it, but nothing here compiles.
	stopIteration.method("__init__", 0, unlimited, func(a arguments) (Object, error) {
		setRef(&a.self.(*Exception).value, newRef(a.optional(0)))
		return exceptionInit(a)
	})
	field(stopIteration, "value", func(e *Exception) *Object { return &e.value }, func(Object) bool { return true })

	baseException.method("__repr__", 0, 0, exceptionRepr)
	baseException.method("with_traceback", 1, 1, func(a arguments) (Object, error) {
		return unlessError(newRef(a.self), setAttr(a.self, newName("__traceback__"), a.list[0]))
	})
	computed(baseException, "args", func(e *Exception) Object { return packTuple(e.args...) })
	getter(baseException, "__cause__", func(e *Exception) Object { return e.cause })
	getter(baseException, "__suppress_context__", func(e *Exception) Object { return newBool(e.suppressContext) })
	field(baseException, "__context__", func(e *Exception) *Object { return &e.context }, isExceptionOrNone)
	field(baseException, "__traceback__", func(e *Exception) *Object { return &e.traceback }, isTracebackOrNone)

	getter(tracebackType, "tb_next", func(tb *Traceback) Object { return tb.next })
	getter(tracebackType, "tb_frame", func(tb *Traceback) Object { return tb.frame })
	intGetter(tracebackType, "tb_lasti", func(tb *Traceback) int { return 2 * tb.lasti })
	intGetter(tracebackType, "tb_lineno", func(tb *Traceback) int { return tb.line() })
}
