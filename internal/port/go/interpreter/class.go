// Classes that a program defines, their instances, and `super`.

package main

import (
	"fmt"
	"slices"
	"strings"

	"genmirror/objects"
)

// Instance is an object of a class, or a module. Functions and exceptions embed one.
type Instance struct {
	objects.ObjectHead
	typ *Type
	// dict is part of the instance, and no object of its own.
	dict Dict
}

var freeInstances freeList[Instance]

var (
	propertyType     = newType("property", objectType)
	staticmethodType = newType("staticmethod", objectType)
	classmethodType  = newType("classmethod", objectType)
	superType        = newType("super", objectType)

	nameInit = newName("__init__")
	nameDel  = newName("__del__")
)

// specialNames are the names with double underscores that a class may define. Any
// other might change behaviour in a way that this interpreter would miss.
var specialNames = strings.Fields(`__init__ __del__ __repr__ __str__ __bool__ __call__ __getattr__
	__len__ __getitem__ __setitem__ __delitem__ __contains__ __iter__ __next__
	__await__ __aiter__ __anext__ __enter__ __exit__ __aenter__ __aexit__
	__module__ __doc__ __firstlineno__ __static_attributes__ __annotate_func__`)

func newInstance(t *Type) *Instance {
	o := freeInstances.get()
	o.reset(t)
	track(o, &o.ObjectHead)
	return o
}

// reset empties an instance from a free list, but keeps its room for attributes.
func (o *Instance) reset(t *Type) {
	t.Refcnt++
	o.typ, o.Finalized = t, false
	o.dict.entries, o.dict.length, o.dict.index = o.dict.entries[:0], 0, nil
}

func (o *Instance) class() *Type        { return o.typ }
func (o *Instance) instance() *Instance { return o }

func (o *Instance) traverse(visit func(Object)) {
	o.dict.traverse(visit)
	visit(o.typ)
}

// attribute returns a borrowed reference, or nil.
func (o *Instance) attribute(n *name) Object { return o.dict.valueAt(o.dict.findStr(n.Str)) }

// setAttribute deletes the attribute if the value is nil, and reports whether it could.
func (o *Instance) setAttribute(n *name, value Object) bool {
	if o.typ == objectType {
		refuse("attributes on a plain object()")
	} else if o.typ == moduleType {
		checkReplaceable(n)
	}
	if value == nil {
		return o.dict.remove(n.Str)
	}
	o.store(n, newRef(value))
	return true
}

// mostKeys is how many names CPython lets a class's instances share.
const mostKeys = 30

// store steals the value of an attribute. CPython drops an instance's attributes in the order
// in which its class first met their names, so a new one is put in its place in that order.
func (o *Instance) store(n *name, value Object) {
	d, t := &o.dict, o.typ
	at := d.findStr(n.Str)
	d.setAt(at, n.Str, value)
	if at >= 0 || t.keys == nil {
		return
	}
	rank := slices.Index(t.keys, n.text)
	if rank < 0 && len(t.keys) < mostKeys {
		t.keys = append(t.keys, n.text)
	}
	for i := len(d.entries) - 1; i > 0 && rank >= 0; i-- {
		if key, ok := d.entries[i-1].key.(*Str); ok && slices.Contains(t.keys[:rank], key.text) {
			break
		}
		d.entries[i-1], d.entries[i], d.index = d.entries[i], d.entries[i-1], nil
	}
}

func (t *Type) setAttribute(n *name, value Object) error {
	if !t.isClass {
		return raise(typeError, "cannot set '%s' attribute of immutable type '%s'", n.text, t.name)
	}
	if strings.HasPrefix(n.text, "__") && strings.HasSuffix(n.text, "__") && !slices.Contains(specialNames, n.text) {
		refuse("%s in a class", n.text)
	}
	if value == None && (n.text == nameBool.text || n.text == nameContains.text) {
		refuse("`%s = None`", n.text)
	}
	old := t.attributes[n.text]
	if value != nil {
		t.attributes[n.text] = newRef(value)
	} else if old != nil {
		delete(t.attributes, n.text)
	} else {
		return noAttribute(t, n)
	}
	classesVersion++
	decref(old)
	return nil
}

// buildClass is `__build_class__(body, name, base)`.
func buildClass(a arguments) (Object, error) {
	base := objectType
	if a.keywords != nil {
		return callMetaclass(a)
	} else if len(a.list) > 3 {
		refuse("several base classes")
	} else if len(a.list) == 3 {
		base = argument[*Type](a, 2)
	}
	if base != objectType && !base.isClass && !base.isSubtype(baseException) || base == groupType {
		refuse("subclasses of %s", base.name)
	}
	namespace := newDict()
	defer decref(namespace)
	result, err := runBody(argument[*Function](a, 0), namespace)
	decref(result)
	if err != nil {
		return nil, err
	}

	t := alloc(&Type{
		name:              argument[*Str](a, 1).text,
		base:              newRef(base).(*Type),
		attributes:        map[string]Object{"__doc__": None, "__dict__": lacks("__dict__"), "__weakref__": lacks("__weakref__")},
		isClass:           true,
		isWeaklyReferable: true,
		construct:         base.construct,
		finalize:          callDel,
	})
	incref(t) // It holds itself.
	for key, value := range namespace.all {
		switch key := cast[*Str](a, key); key.text {
		case "__qualname__":
			t.qualname = cast[*Str](a, value).text
		case "__classcell__":
			setRef(&cast[*Cell](a, value).contents, newRef(t))
		case "__classdictcell__":
			setRef(&cast[*Cell](a, value).contents, lacks("annotations"))
		default:
			t.setAttribute(&name{Str: key}, value)
		}
	}
	if names, ok := t.attributes["__static_attributes__"].(*Tuple); ok && !t.isSubtype(baseException) {
		t.keys = []string{}
		for _, key := range names.items[:min(len(names.items), mostKeys)] {
			t.keys = append(t.keys, cast[*Str](a, key).text)
		}
	}
	return t, nil
}

// callMetaclass runs a class statement whose metaclass is a plain function.
func callMetaclass(a arguments) (Object, error) {
	metaclass, ok := a.keywords.getString("metaclass").(*Function)
	if !ok || metaclass.dict.length > 0 || a.keywords.length > 1 {
		refuse("keywords in a class statement, other than a function as the metaclass")
	}
	args := newTuple(newRef(a.list[1]), packTuple(a.list[2:]...), newDict())
	defer decref(args)
	result, err := runBody(argument[*Function](a, 0), args.items[2].(*Dict))
	decref(result)
	if err != nil {
		return nil, err
	}
	return call(metaclass, args.items...)
}

func callDel(o Object) {
	if del := typeOf(o).lookup(nameDel); del != nil {
		result, err := callSpecial(del, o)
		decref(result)
		if err != nil {
			reportUnraisable(err, "Exception ignored while calling deallocator %R", del)
		}
	}
}

// initialize calls `__init__` on a new object, which it steals and returns.
func initialize(o Object, args []Object, keywords *Dict) (Object, error) {
	init := typeOf(o).lookup(nameInit)
	if !isMethodDescriptor(init) {
		refuse("an __init__ that is not a function")
	}
	result, err := callWithSelf(init, o, args, keywords)
	if err == nil && result != None {
		err = raise(typeError, "__init__() should return None, not '%s'", typeOf(result).name)
		decref(result)
	}
	if err != nil {
		decref(o)
		return nil, err
	}
	return o, nil
}

// newSuper is `super()`, which finds its arguments in the frame that calls it.
func newSuper(a arguments) (Object, error) {
	if len(a.list) == 0 {
		f := currentFrame()
		a.list = []Object{f.variable(f.variableIndex("__class__")), f.variable(0)}
	}
	class := argument[*Type](a, 0)
	if self := a.optional(1); self == nil || !isInstance(self, class) {
		refuse("super() outside a method of an instance")
	}
	return newRecord(superType, newRef(a.list[1]), newRef(class)), nil
}

func init() {
	objectType.constructor(0, unlimited, func(a arguments) (Object, error) {
		return initialize(newInstance(a.self.(*Type)), a.list, a.keywords)
	}, anyKeyword)
	objectType.method("__init__", 0, 0, func(arguments) (Object, error) { return None, nil })
	objectType.method("__str__", 0, 0, func(a arguments) (Object, error) { return newText(repr(a.self)) })
	reprs(objectType, func(o Object) string { return fmt.Sprintf("<%s object at %p>", typeOf(o).fullName(), o) })
	getter(objectType, "__class__", func(o Object) Object { return typeOf(o) })

	for _, t := range []*Type{propertyType, staticmethodType, classmethodType} {
		t.constructor(1, 1, func(a arguments) (Object, error) { return newRecord(t, newRef(a.list[0])), nil })
		t.attributes["__getattr__"] = lacks("the attributes of a " + t.name)
	}

	superType.constructor(0, 2, newSuper)
	superType.method("__getattr__", 1, 1, func(a arguments) (Object, error) {
		fields, n := a.self.(*Record).fields, &name{Str: argument[*Str](a, 0)}
		found := fields[1].(*Type).base.lookup(n)
		if slices.Contains([]string{"__class__", "__self__", "__self_class__", "__thisclass__"}, n.text) {
			refuse("super.%s", n.text)
		} else if found == nil {
			return nil, noAttribute(a.self, n)
		}
		return bind(found, fields[0])
	})
	// Everything is looked up in the base class, and not in `super` or `object`.
	superType.base = nil
	for name := range superType.attributes {
		if name != "__getattr__" {
			delete(superType.attributes, name)
		}
	}
}
