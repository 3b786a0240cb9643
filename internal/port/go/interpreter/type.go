// Types, and looking a name up in one.

package main

import (
	"fmt"
	"strings"

	"genmirror/objects"
)

// Type is a built-in type or a class. Each operation on an object is a special
// method among its type's attributes.
type Type struct {
	objects.ObjectHead
	name, qualname string
	base           *Type
	attributes     map[string]Object
	// isClass is set if a class statement made it.
	isClass           bool
	isWeaklyReferable bool
	// keys are the names of the attributes that a class's instances have had, or nil if they
	// share no names, as exceptions do not. See Instance.store.
	keys      []string
	construct *Builtin
	finalize  func(Object)
	// slots are quick ways to a built-in type's special methods.
	slots [slotCount]func(Object) (Object, error)
	// send is a quick way to the method of that name in a type of the translated code's.
	send func(self, arg Object) (Object, error)
	// Only those types have these two, since their objects are not values.
	dealloc func(Object)
	visit   func(Object, func(Object))
}

var (
	objectType = newType("object", nil)
	typeType   = newType("type", objectType)
	noneType   = newType("NoneType", objectType)
)

// newType makes a built-in type. It starts out lacking every attribute that it has
// in CPython, so that the ones which are never filled in are refused.
func newType(name string, base *Type) *Type {
	t := &Type{ObjectHead: static, name: name, base: base, attributes: map[string]Object{}}
	t.qualname = name[strings.LastIndex(name, ".")+1:]
	for _, attribute := range strings.Fields(cpythonAttributes[t.qualname]) {
		t.attributes[attribute] = lacks(name + "." + attribute)
	}
	return t
}

func (*Type) class() *Type { return typeType }

// A class holds itself, as it does in CPython through `__mro__`, so only the
// collector frees it.
func (t *Type) traverse(visit func(Object)) {
	for _, attribute := range t.attributes {
		visit(attribute)
	}
	visit(t.base)
	visit(t)
}

// typeOf returns a borrowed reference.
func typeOf(o Object) *Type {
	if checking {
		checkAlive(o)
	}
	switch o := o.(type) {
	case *objects.Generator:
		return generatorType
	case *objects.Coroutine:
		return coroutineType
	case *objects.AsyncGenerator:
		return asyncGeneratorType
	case *objects.CoroWrapper:
		return wrapperType
	case *objects.AsyncGenASend:
		return asendType
	case *objects.AsyncGenAThrow:
		return athrowType
	case *objects.AsyncGenWrappedValue:
		return wrappedType
	case *Instance: // It and the next have a class method, but naming them is quicker.
		return o.typ
	case *Exception:
		return o.typ
	}
	return o.(interface{ class() *Type }).class()
}

// These stand for what the interpreter does not have, so they have no type to give.

func (l *lacking) class() *Type { refuse("%s", l.what); return nil }
func (*Bytes) class() *Type     { refuse("bytes"); return nil }
func (*Getset) class() *Type    { refuse("descriptors as values"); return nil }

func (t *Type) hasFinalizer() bool {
	return t.finalize != nil && (!t.isClass || t.lookup(nameDel) != nil)
}

func (t *Type) isSubtype(other *Type) bool {
	for t != nil && t != other {
		t = t.base
	}
	return t != nil
}

func isInstance(o Object, t *Type) bool { return typeOf(o).isSubtype(t) }

// fullName is the name that a repr or a traceback shows.
func (t *Type) fullName() string {
	if module, ok := t.attributes["__module__"].(*Str); ok && t.isClass {
		return module.text + "." + t.qualname
	}
	return t.name
}

// A name is the name of an attribute or a global, with what it last led to.
type name struct {
	*Str
	class   *Type
	found   Object
	version int

	global        *Object
	globalVersion int
}

// classesVersion changes whenever an attribute of any class does.
var classesVersion = 1

func newName(text string) *name { return &name{Str: &Str{ObjectHead: static, text: text}} }

// lookup returns a borrowed attribute of a type or its bases, or nil.
func (t *Type) lookup(n *name) Object {
	if n.class != t || n.version != classesVersion {
		t.lookupAfresh(n)
	}
	return n.found
}

func (t *Type) lookupAfresh(n *name) {
	n.class, n.version, n.found = t, classesVersion, nil
	for ; t != nil && n.found == nil; t = t.base {
		n.found = t.attributes[n.text]
	}
}

// method gives a built-in type a method that takes from least to most arguments.
func (t *Type) method(name string, least, most int, body builtinBody, keywords ...string) {
	t.attributes[name] = &Builtin{static, t.name + "." + name, least, most, body, keywords, t}
}

// constructor says what calling a built-in type does. The class is `self`.
func (t *Type) constructor(least, most int, body builtinBody, keywords ...string) {
	t.construct = newBuiltin(t.name, least, most, body, keywords...)
}

// A Getset is an attribute that is computed. Deleting it calls set with nil.
type Getset struct {
	objects.ObjectHead
	get func(Object) (Object, error)
	set func(o, value Object) error
}

// computed gives a type a read-only attribute.
func computed[T Object](t *Type, name string, get func(T) Object) *Getset {
	getset := &Getset{
		ObjectHead: static,
		get:        func(o Object) (Object, error) { return get(o.(T)), nil },
		set: func(Object, Object) error {
			refuse("assignment to %s.%s", t.name, name)
			return nil
		},
	}
	t.attributes[name] = getset
	return getset
}

// getter is computed, where get returns a borrowed reference, or nil for None.
func getter[T Object](t *Type, name string, get func(T) Object) *Getset {
	return computed(t, name, func(o T) Object { return newRefOrNone(get(o)) })
}

// intGetter is computed, where get returns a number, which is negative for None.
func intGetter[T Object](t *Type, name string, get func(T) int) {
	computed(t, name, func(o T) Object {
		if n := get(o); n >= 0 {
			return newInt(n)
		}
		return None
	})
}

// field gives a type an attribute that is stored in the object, and may be set to
// None or to whatever accepts allows.
func field[T Object](t *Type, name string, at func(T) *Object, accepts func(Object) bool) {
	getter(t, name, func(o T) Object { return *at(o) }).set = func(o, value Object) error {
		if value == nil || !accepts(value) {
			refuse("this assignment to %s.%s", t.name, name)
		}
		setRef(at(o.(T)), newRef(noneAsNil(value)))
		return nil
	}
}

// reprs gives a type a `__repr__` that cannot fail.
func reprs[T Object](t *Type, text func(T) string) {
	t.method("__repr__", 0, 0, func(a arguments) (Object, error) { return newStr(text(a.self.(T))), nil })
}

func init() {
	typeType.constructor(1, 1, func(a arguments) (Object, error) {
		if typeOf(a.list[0]) == builtinType {
			refuse("the several types of built-in functions and methods")
		}
		return newRef(typeOf(a.list[0])), nil
	})
	computed(typeType, "__name__", func(t *Type) Object { return newStr(t.name[strings.LastIndex(t.name, ".")+1:]) })
	computed(typeType, "__qualname__", func(t *Type) Object { return newStr(t.qualname) })
	reprs(typeType, func(t *Type) string { return fmt.Sprintf("<class '%s'>", t.fullName()) })
	reprs(noneType, func(Object) string { return "None" })
}

// A Record is an object of one of the simpler types, which only hold a few others.
type Record struct {
	objects.ObjectHead
	typ    *Type
	fields []Object
}

// newRecord steals the fields.
func newRecord(t *Type, fields ...Object) *Record { return alloc(&Record{typ: t, fields: fields}) }

// fieldNames makes read-only attributes of the fields of a type's records.
func fieldNames(t *Type, names ...string) {
	for i, name := range names {
		getter(t, name, func(r *Record) Object { return r.fields[i] })
	}
}

func (r *Record) class() *Type { return r.typ }

func (r *Record) traverse(visit func(Object)) {
	for _, field := range r.fields {
		visit(field)
	}
}
