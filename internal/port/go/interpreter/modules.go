// The parts of sys, gc, time, types, inspect and weakref that generator programs use.

package main

import (
	"slices"

	"genmirror/objects"
)

var moduleType = newType("module", objectType)

func newModules(argv []string) map[string]*Instance {
	modules := map[string]*Instance{}
	define := func(name string, functions ...*Builtin) *Dict {
		module := newInstance(moduleType)
		modules[name] = module
		module.dict.setNew("__name__", newStr(name))
		for _, function := range functions {
			module.dict.setNew(function.name, function)
		}
		return &module.dict
	}
	define("sys",
		newBuiltin("_getframe", 0, 1, sysGetframe),
		newBuiltin("addaudithook", 1, 1, sysAddaudithook),
		newBuiltin("exc_info", 0, 0, sysExcInfo),
		newBuiltin("exception", 0, 0, func(arguments) (Object, error) { return newRefOrNone(handledException()), nil }),
		newBuiltin("exit", 0, 1, sysExit),
		newBuiltin("getrecursionlimit", 0, 0, func(arguments) (Object, error) { return newInt(thread.Limit), nil }),
		newBuiltin("setrecursionlimit", 1, 1, sysSetrecursionlimit),
		newBuiltin("set_asyncgen_hooks", 0, 2, sysSetAsyncgenHooks, "firstiter", "finalizer"),
		newBuiltin("set_coroutine_origin_tracking_depth", 1, 1, sysSetOriginDepth),
		newBuiltin("unraisablehook", 1, 1, defaultUnraisableHook),
	).setNew("argv", newStrings(argv))
	define("warnings",
		newBuiltin("_warn_unawaited_coroutine", 1, 1, warnUnawaitedCoroutine),
		newBuiltin("showwarning", 4, 6, showWarning),
		newBuiltin("simplefilter", 1, 2, simpleFilter),
		newBuiltin("warn", 1, 3, warningsWarn, "category", "stacklevel"),
	)
	define("gc",
		newBuiltin("collect", 0, 0, func(arguments) (Object, error) {
			collect()
			return lacks("the number that gc.collect() returns"), nil
		}),
		newBuiltin("disable", 0, 0, gcSwitch),
		newBuiltin("enable", 0, 0, gcSwitch),
	)
	define("inspect",
		typeTest("isgenerator", generatorType),
		typeTest("iscoroutine", coroutineType),
		typeTest("isasyncgen", asyncGeneratorType),
		newBuiltin("isawaitable", 1, 1, inspectIsawaitable),
	)
	define("time", newBuiltin("process_time", 0, 0, func(arguments) (Object, error) { return newFloat(processTime()), nil }))
	define("weakref").setNew("ref", newRef(weakrefType))
	types := define("types", newBuiltin("coroutine", 1, 1, typesCoroutine))
	types.setNew("GeneratorType", newRef(generatorType))
	types.setNew("CoroutineType", newRef(coroutineType))
	types.setNew("AsyncGeneratorType", newRef(asyncGeneratorType))
	return modules
}

// replaceable are the only attributes of modules that a program may set. CPython
// gives others a meaning, as it does `sys.stdout`.
var replaceable = []string{"unraisablehook", "showwarning", "_warn_unawaited_coroutine"}

func checkReplaceable(n *name) {
	if !slices.Contains(replaceable, n.text) {
		refuse("assignment to a module's %s", n.text)
	}
}

func sysGetframe(a arguments) (Object, error) {
	depth := 0
	if len(a.list) > 0 {
		depth = a.int(0)
	}
	if f := frameAt(depth); f != nil {
		return newRef(f.object()), nil
	}
	return nil, raise(valueError, "call stack is not deep enough")
}

func sysExcInfo(arguments) (Object, error) {
	if handled := handledException(); handled != nil {
		e := exceptionOf(handled)
		return newTuple(newRef(e.typ), newRef(e), newRefOrNone(e.traceback)), nil
	}
	return newTuple(None, None, None), nil
}

func sysExit(a arguments) (Object, error) {
	exc, _ := objects.Host.ErrNormalizeException(systemExit, newRef(a.optional(0)), nil)
	return nil, raiseNew(exc.(*Exception))
}

func sysSetrecursionlimit(a arguments) (Object, error) {
	// A frame that Go code starts takes Go's stack, which has room for this many.
	if limit := a.int(0); limit <= thread.Depth || limit > 200_000 {
		refuse("a recursion limit of %d", limit)
	}
	thread.Limit = a.int(0)
	return None, nil
}

func sysSetOriginDepth(a arguments) (Object, error) {
	if a.int(0) < 0 {
		return nil, raise(valueError, "depth must be >= 0")
	}
	thread.CoroutineOriginTrackingDepth = a.int(0)
	return None, nil
}

func sysSetAsyncgenHooks(a arguments) (Object, error) {
	set := func(field *Object, hook Object) {
		if hook != nil && hook != None && typeOf(hook).lookup(nameCall) == nil {
			a.refuse(hook)
		} else if hook != nil {
			setRef(field, newRef(noneAsNil(hook)))
		}
	}
	set(&thread.AsyncGenFinalizer, a.named(1, "finalizer"))
	set(&thread.AsyncGenFirstiter, a.named(0, "firstiter"))
	return None, nil
}

func sysAddaudithook(a arguments) (Object, error) {
	interp.auditHooks = append(interp.auditHooks, newRef(a.list[0]))
	return None, nil
}

// audit raises an audit event. Only the translated code's events are raised.
func audit(event string, o Object, attribute string) error {
	for _, hook := range interp.auditHooks {
		args := newTuple(newStr(event), newTuple(newRef(o), newStr(attribute)))
		result, err := call(hook, args.items...)
		decref(result)
		decref(args)
		if err != nil {
			return err
		}
	}
	return nil
}

func gcSwitch(a arguments) (Object, error) {
	interp.gcDisabled = a.builtin.name == "disable"
	return None, nil
}

func typeTest(name string, t *Type) *Builtin {
	return newBuiltin(name, 1, 1, func(a arguments) (Object, error) { return newBool(typeOf(a.list[0]) == t), nil })
}

func inspectIsawaitable(a arguments) (Object, error) {
	if gen, ok := a.list[0].(*objects.Generator); ok {
		return newBool(objects.GenGetCode(gen).GetFlags()&objects.CoIterableCoroutine != 0), nil
	}
	return newBool(typeOf(a.list[0]).hasSlot(slotAwait)), nil
}

// typesCoroutine gives a generator function a copy of its code, with one more flag.
func typesCoroutine(a arguments) (Object, error) {
	fn := argument[*Function](a, 0)
	if fn.code.flags&(objects.CoGenerator|objects.CoCoroutine) == 0 {
		refuse("types.coroutine() of a function that is no generator")
	}
	if original := fn.code; original.flags&objects.CoGenerator != 0 {
		marked := *original
		marked.flags, marked.freeFrames = marked.flags|objects.CoIterableCoroutine, freeList[frame]{}
		fn.code = alloc(&marked)
		fn.code.traverse(incref)
		decref(original)
	}
	return newRef(fn), nil
}
