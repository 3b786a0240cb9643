// Making types of the translated code's tables, and memory for their objects.

package main

import "genmirror/objects"

var (
	generatorType, coroutineType, asyncGeneratorType *Type
	wrapperType, asendType, athrowType, wrappedType  *Type

	aliasType = newType("types.GenericAlias", objectType)
	// genericAlias is a `__class_getitem__`, which makes `generator[int]` and the like.
	genericAlias = &Record{static, classmethodType, []Object{aliasType}}
)

var (
	freeGenerators freeList[objects.GenObject]
	freeAsends     freeList[objects.AsyncGenASend]
	freeWrapped    freeList[objects.AsyncGenWrappedValue]
)

// adopt makes a type of a table.
func adopt[T Object](table *objects.TypeObject[T]) *Type {
	t := newType(table.Name, objectType)
	t.dealloc = func(o Object) { table.Dealloc(o.(T)) }
	t.visit = func(o Object, visit func(Object)) { table.Traverse(o.(T), visit) }
	if table.Finalize != nil {
		t.finalize = func(o Object) { table.Finalize(o.(T)) }
	}
	t.constructor(0, unlimited, func(arguments) (Object, error) {
		return nil, raise(typeError, "cannot create '%s' instances", t.name)
	})
	if table.Repr != nil {
		t.method("__repr__", 0, 0, func(a arguments) (Object, error) { return table.Repr(a.self.(T)) })
	}

	slots := [slotCount]func(T) (Object, error){slotIter: table.Iter, slotNext: table.Iternext}
	if async := table.AsAsync; async != nil {
		slots[slotAwait], slots[slotAiter], slots[slotAnext] = async.Await, async.Aiter, async.Anext
	}
	for s, function := range slots {
		if function != nil {
			t.setSlot(slot(s), func(o Object) (Object, error) { return function(o.(T)) })
		}
	}

	for _, def := range table.Methods {
		t.method(def.Name, 0, unlimited, adoptMethod(def))
		if def.GenericAlias {
			t.attributes[def.Name] = genericAlias
		} else if def.Name == "send" {
			t.send = func(o, arg Object) (Object, error) { return def.MethO(o.(T), arg) }
		}
	}
	for _, def := range table.Getset {
		getset := &Getset{ObjectHead: static, get: func(o Object) (Object, error) { return def.Get(o.(T)) }}
		t.attributes[def.Name] = getset
		if def.Set != nil {
			getset.set = func(o, value Object) error { return def.Set(o.(T), value) }
		}
	}
	for _, def := range table.Members {
		t.attributes[def.Name] = &Getset{
			ObjectHead: static,
			get:        func(o Object) (Object, error) { return def.Get(o.(T)), nil },
			set:        func(Object, Object) error { return raise(attributeError, "readonly attribute") },
		}
	}
	return t
}

func adoptMethod[T Object](def *objects.MethodDef[T]) builtinBody {
	return func(a arguments) (Object, error) {
		switch self := a.self.(T); {
		case def.MethO != nil && len(a.list) == 1:
			return def.MethO(self, a.list[0])
		case def.MethO != nil:
			return nil, raise(typeError, "%s() takes exactly one argument (%d given)", a.builtin.name, len(a.list))
		case def.MethVarargs != nil:
			return def.MethVarargs(self, a.list...)
		case len(a.list) == 0:
			return def.MethNoargs(self)
		}
		return nil, raise(typeError, "%s() takes no arguments (%d given)", a.builtin.name, len(a.list))
	}
}

// New returns an empty object of the same type as like.
func (*memory) New(like Object) Object {
	var o Object
	switch like.(type) {
	case *objects.Generator:
		o = emptyGenerator()
	case *objects.Coroutine:
		o = (*objects.Coroutine)(emptyGenerator())
	case *objects.AsyncGenerator:
		o = (*objects.AsyncGenerator)(emptyGenerator())
	case *objects.AsyncGenASend:
		o = freeAsends.getEmpty()
	case *objects.AsyncGenWrappedValue:
		o = freeWrapped.getEmpty()
	case *objects.AsyncGenAThrow:
		o = &objects.AsyncGenAThrow{}
	default:
		o = &objects.CoroWrapper{}
	}
	track(o, headOf(o))
	return o
}

// Free keeps the commonest objects for reuse, and a generator's frame too.
func (*memory) Free(o Object) {
	if len(weakrefs) > 0 {
		for _, r := range takeWeakrefs(o) { // Its finalizer has made these.
			decref(r)
		}
	}
	if !free(o, headOf(o)) {
		return
	} else if gen := objects.GenCast(o); gen != nil {
		frameOf(gen.Iframe).recycle()
		freeGenerators.put(gen)
	} else if asend, ok := o.(*objects.AsyncGenASend); ok {
		freeAsends.put(asend)
	} else if wrapped, ok := o.(*objects.AsyncGenWrappedValue); ok {
		freeWrapped.put(wrapped)
	}
}

func emptyGenerator() *objects.GenObject {
	if freeGenerators.count == 0 {
		// One allocation holds both, as it does in C.
		both := new(struct {
			objects.GenObject
			item objects.ErrStackItem
		})
		both.ExcState = &both.item
		return &both.GenObject
	}
	gen := freeGenerators.get()
	*gen = objects.GenObject{ExcState: gen.ExcState}
	return gen
}

func init() {
	generatorType = adopt(objects.GenType)
	coroutineType = adopt(objects.CoroType)
	asyncGeneratorType = adopt(objects.AsyncGenType)
	wrapperType = adopt(objects.CoroWrapperType)
	asendType = adopt(objects.AsyncGenASendType)
	athrowType = adopt(objects.AsyncGenAThrowType)
	wrappedType = adopt(objects.AsyncGenWrappedValueType)
	for _, t := range []*Type{generatorType, coroutineType, asyncGeneratorType} {
		t.isWeaklyReferable = true
	}

	aliasType.constructor(2, 2, func(a arguments) (Object, error) {
		if typeOf(a.list[1]) == tupleType {
			return newRecord(aliasType, newRef(a.list[0]), newRef(a.list[1])), nil
		}
		return newRecord(aliasType, newRef(a.list[0]), packTuple(a.list[1])), nil
	})
	aliasType.attributes["__getattr__"] = lacks("the attributes that an alias passes on")
	getter(aliasType, "__origin__", func(alias *Record) Object { return alias.fields[0] })
	getter(aliasType, "__args__", func(alias *Record) Object { return alias.fields[1] })
}
