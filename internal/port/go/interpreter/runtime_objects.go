// What package objects needs from an interpreter. Each function's contract is in
// objects/runtime.go or objects/references.go, and the test kit checks it.

package main

import (
	"slices"
	"unicode/utf8"

	"genmirror/objects"
)

type (
	objectsRuntime struct{}
	memory         struct{}
)

var heap = &memory{}

func init() {
	objects.Host, objects.Memory = &objectsRuntime{}, heap
	objects.NoneObject, objects.TrueObject, objects.FalseObject = None, True, False

	objects.ExcBaseException = baseException
	objects.ExcDeprecationWarning = deprecationWarning
	objects.ExcGeneratorExit, objects.GeneratorExit = generatorExit, generatorExit
	objects.ExcRuntimeError = runtimeError
	objects.ExcRuntimeWarning = runtimeWarning
	objects.ExcStopAsyncIteration = stopAsyncIteration
	objects.ExcStopIteration = stopIteration
	objects.ExcTypeError = typeError
	objects.ExcValueError = valueError
	objects.TraceBackType = tracebackType
	objects.TypeType = typeType
	objects.UnicodeType = strType
}

// References and memory.

func (*memory) Incref(o Object) {
	incref(o)
	if checking {
		noteTaken(o)
	}
}

// Decref is in refcount.go, and New and Free are in generators.go.

func (*memory) ClassOf(exc Object) Object { return typeOf(exc) }

func (*memory) TraverseFrame(frame *objects.Frame, visit objects.Visitor) {
	visit(frame.FrameObj)
	frameOf(frame).traverse(visit)
}

func (*memory) PopFrame(_ *objects.ThreadState, frame *objects.Frame) { frameOf(frame).recycle() }

func (*memory) LinkFrameObject(frameObj Object, gen *objects.GenObject) {
	frameObj.(*FrameObject).generator = gen
}

func (*objectsRuntime) ObjectClearWeakRefs(o Object) { clearWeakrefs(o) }

func (*objectsRuntime) ObjectCallFinalizerFromDealloc(o Object) bool {
	return finalizeFromDealloc(o, headOf(o))
}

// Calls, attributes and types.

func (*objectsRuntime) ObjectCallFunctionObjArgs(function Object, args ...Object) (Object, error) {
	if end := slices.Index(args, nil); end >= 0 {
		args = args[:end]
	}
	return call(function, args...)
}

func (*objectsRuntime) ObjectCallMethodOneArg(o Object, name string, arg Object) (Object, error) {
	if send := typeOf(o).send; send != nil && name == "send" {
		return send(o, arg)
	}
	return callMethod(o, staticName(name), arg)
}

func (*objectsRuntime) ObjectGetOptionalAttr(o Object, name string) (Object, error) {
	return getOptionalAttr(o, staticName(name))
}

// staticNames keeps the few names that the translated code uses, and so their caches.
var staticNames []*name

func staticName(text string) *name {
	for _, n := range staticNames {
		if n.text == text {
			return n
		}
	}
	staticNames = append(staticNames, newName(text))
	return staticNames[len(staticNames)-1]
}

func slotNamed(name string) slot {
	switch name {
	case objects.SlotTpIternext:
		return slotNext
	case objects.SlotAmAwait:
		return slotAwait
	case objects.SlotAmAiter:
		return slotAiter
	case objects.SlotAmAnext:
		return slotAnext
	}
	return slotIter
}

func (*objectsRuntime) HasSlot(o Object, slot string) bool { return typeOf(o).hasSlot(slotNamed(slot)) }

func (*objectsRuntime) CallSlot(o Object, slot string) (Object, error) {
	if s := slotNamed(slot); s != slotIter {
		return callSlot(o, s)
	}
	return getIter(o)
}

func (*objectsRuntime) TpName(o Object, limit int) string {
	name := typeOf(o).name
	if limit == 0 || len(name) <= limit {
		return name
	}
	for !utf8.RuneStart(name[limit]) {
		limit--
	}
	return name[:limit]
}

func (*objectsRuntime) ObjectTypeCheck(o, cls Object) bool { return isInstance(o, cls.(*Type)) }

// Values.

func (*objectsRuntime) UnicodeFromFormat(format string, args ...Object) (Object, error) {
	return newText(fillIn(format, args...))
}

func (*objectsRuntime) LongFromLong(value int) Object { return newInt(value) }

func (*objectsRuntime) TuplePack(items ...Object) Object { return newTuple(items...) }

// Errors.

func (*objectsRuntime) ErrSetNone(kind Object) error { return raiseNew(newException(kind.(*Type))) }

func (*objectsRuntime) ErrSetString(kind Object, message string) error {
	return raiseNew(newException(kind.(*Type), newStr(message)))
}

func (*objectsRuntime) ErrFormatFromCause(kind Object, message string, cause error) error {
	e := newException(kind.(*Type), newStr(message))
	e.cause, e.context, e.suppressContext = cause, newRef(cause), true
	return e
}

func (*objectsRuntime) ErrSetObject(exc, handled error) {
	exceptionOf(exc).setContext(exceptionOf(handled))
}

func (*objectsRuntime) ErrRestore(exc, tb Object) error {
	e := exc.(*Exception)
	if _, ok := tb.(*Traceback); ok {
		setRef(&e.traceback, tb)
	}
	return e
}

func (*objectsRuntime) ErrGetRaisedException(err error) Object { return exceptionOf(err) }

func (*objectsRuntime) ErrGivenExceptionMatches(given, exc Object) bool {
	switch given := given.(type) {
	case *Exception:
		return given.typ.isSubtype(exc.(*Type))
	case *Type:
		return given.isSubtype(exc.(*Type))
	}
	return false
}

func (*objectsRuntime) ErrNormalizeException(typ, val, tb Object) (Object, Object) {
	if val != nil && isInstance(val, typ.(*Type)) {
		return val, tb
	}
	var args []Object
	if t, ok := val.(*Tuple); ok {
		args = t.items
	} else if noneAsNil(val) != nil {
		args = []Object{val}
	}
	exc, err := call(typ, args...)
	decref(val)
	if err == nil {
		return exc, tb
	}
	if own := exceptionOf(err).traceback; own != nil {
		setRef(&tb, newRef(own))
	}
	return err, tb
}

func (*objectsRuntime) ExceptionGetTraceback(exc Object) Object {
	return newRef(exc.(*Exception).traceback)
}

func (*objectsRuntime) StopIterationNew(value Object) Object {
	return newException(stopIteration, newRef(value))
}

func (*objectsRuntime) StopIterationValue(exc Object) Object {
	if value := exc.(*Exception).value; value != nil {
		return value
	}
	return None
}

// Frames.

func (*objectsRuntime) FrameStackPeek(frame *objects.Frame) Object { return frameOf(frame).peek(1) }

func (*objectsRuntime) GetBaseCodeUnit(frame *objects.Frame) (string, int) {
	unit := frameOf(frame).code.bytecode[2*frame.InstrPtr:]
	return opcodes[unit[0]].name, int(unit[1])
}

func (*objectsRuntime) FrameNumSlotsForCodeObject(code objects.CodeObject) int {
	c := code.(*Code)
	return c.variableCount + c.stackSize
}

func (*objectsRuntime) FrameGetFrameObject(frame *objects.Frame) Object {
	return frameOf(frame).object()
}

func (*objectsRuntime) TakeOwnership(frame *objects.Frame) bool {
	o := frame.FrameObj.(*FrameObject)
	if o.Refcnt == 1 {
		return false
	}
	o.takeOwnership()
	return true
}

func (*objectsRuntime) FrameClearLocals(frame *objects.Frame) { frameOf(frame).clearLocals() }

func (*objectsRuntime) GetFrameInfo(depth int) Object {
	// The coroutine's own frame has not reached its body, so frameAt leaves it out.
	f := frameAt(depth)
	if f == nil {
		return nil
	}
	return newTuple(newRef(f.code.filename), newInt(f.line()), newRef(f.code.name))
}

// Reports, and the thread.

func (*objectsRuntime) SysAudit(event string, o Object, name string) error {
	return audit(event, o, name)
}

func (*objectsRuntime) ErrFormatUnraisable(err error, format string, o Object) {
	reportUnraisable(err, format, o)
}

func (*objectsRuntime) ErrWarnFormat(_, category Object, format string, args ...Object) error {
	text, err := fillIn(format, args...)
	if err != nil {
		return err
	}
	return warn(category.(*Type), text, 0)
}

func (*objectsRuntime) GetWarningsAttr(name string) (Object, error) {
	return newRef(interp.modules["warnings"].attribute(staticName(name))), nil
}

func (*objectsRuntime) ThreadStateGet() *objects.ThreadState { return thread }

func (*objectsRuntime) EvalNoToolsForUnwind(*objects.ThreadState) bool { return true }
