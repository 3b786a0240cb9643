// What can be called: functions, bound methods and built-in functions.

package main

import (
	"fmt"

	"genmirror/objects"
)

// Function is a function that is written in Python.
type Function struct {
	Instance
	code           *Code
	globals        *Dict
	name, qualname Object
	// Each of these may be nil.
	defaults, keywordDefaults, closure, annotate Object
}

// Method is a function with its first argument.
type Method struct {
	objects.ObjectHead
	function, self Object
}

// Cell is a variable that several functions share.
type Cell struct {
	objects.ObjectHead
	contents Object
}

// Builtin is a function or method that is written in Go. A call with arguments that
// it does not know is refused.
type Builtin struct {
	objects.ObjectHead
	name        string
	least, most int
	body        builtinBody
	keywords    []string
	// owner is the type whose method this is, or nil.
	owner *Type
}

type builtinBody func(arguments) (Object, error)

func (*Builtin) class() *Type { return builtinType }

const (
	unlimited  = 1 << 30
	anyKeyword = "**"
)

var (
	functionType = newType("function", objectType)
	methodType   = newType("method", objectType)
	builtinType  = newType("builtin_function_or_method", objectType)
	cellType     = newType("cell", objectType)
)

// newFunction steals the code.
func newFunction(code *Code) *Function {
	return alloc(&Function{
		Instance: Instance{typ: newRef(functionType).(*Type)},
		code:     code,
		globals:  newRef(interp.globals).(*Dict),
		name:     newRef(code.name),
		qualname: newRef(code.qualname),
	})
}

// GetName and GetQualname make a Function an objects.FunctionObject.
func (fn *Function) GetName() Object     { return fn.name }
func (fn *Function) GetQualname() Object { return fn.qualname }

func (fn *Function) traverse(visit func(Object)) {
	visit(fn.globals)
	visit(fn.defaults)
	visit(fn.keywordDefaults)
	fn.Instance.traverse(visit)
	visitAll([]Object{fn.qualname, fn.name, fn.code, fn.annotate, fn.closure}, visit)
}

func newMethod(function, self Object) *Method {
	return alloc(&Method{function: newRef(function), self: newRef(self)})
}

func (m *Method) class() *Type {
	if _, ok := m.function.(*Builtin); ok {
		return builtinType
	}
	return methodType
}

func (m *Method) traverse(visit func(Object)) {
	visit(m.function)
	visit(m.self)
}

func (*Cell) class() *Type                  { return cellType }
func (c *Cell) traverse(visit func(Object)) { visit(c.contents) }

func isStr(o Object) bool { return typeOf(o) == strType }

func init() {
	functionType.isWeaklyReferable = true
	field(functionType, "__name__", func(fn *Function) *Object { return &fn.name }, isStr)
	field(functionType, "__qualname__", func(fn *Function) *Object { return &fn.qualname }, isStr)
	getter(functionType, "__code__", func(fn *Function) Object { return fn.code })
	reprs(functionType, func(fn *Function) string {
		return fmt.Sprintf("<function %s at %p>", fn.qualname.(*Str).text, fn)
	})
	methodType.method("__getattr__", 1, 1, func(a arguments) (Object, error) {
		return getAttr(a.self.(*Method).function, &name{Str: argument[*Str](a, 0)})
	})
}

// arguments are those of a call to a Builtin, which borrows them.
type arguments struct {
	builtin  *Builtin
	self     Object
	list     []Object
	keywords *Dict // nil if there are none
}

// optional returns an argument, or nil if it was left out.
func (a arguments) optional(index int) Object {
	if index < len(a.list) {
		return a.list[index]
	}
	return nil
}

// named returns an argument that may be given by position or by name, or nil.
func (a arguments) named(index int, name string) Object {
	if a.keywords == nil {
		return a.optional(index)
	} else if index < len(a.list) {
		if a.keywords.getString(name) != nil {
			refuse("the error for giving %s() '%s' twice", a.builtin.name, name)
		}
		return a.list[index]
	}
	return a.keywords.getString(name)
}

func (a arguments) refuse(o Object) {
	if o == nil {
		refuse("%s() with so few arguments", a.builtin.name)
	}
	refuse("%s() with an argument of type '%s'", a.builtin.name, typeOf(o).name)
}

// argument returns an argument that must be a T.
func argument[T Object](a arguments, index int) T { return cast[T](a, a.optional(index)) }

func (a arguments) int(index int) int { return argument[*Int](a, index).n }

func cast[T Object](a arguments, o Object) T {
	t, ok := o.(T)
	if !ok {
		a.refuse(o)
	}
	return t
}
