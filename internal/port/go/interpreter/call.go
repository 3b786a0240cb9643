// Calling an object, and binding arguments to a function's parameters.

package main

import (
	"fmt"
	"slices"
	"strings"

	"genmirror/vm"
)

var nameCall = newName("__call__")

// argumentStack holds the arguments of the calls that Go code is making, so that a
// call allocates nothing.
var argumentStack []Object

func call(callable Object, args ...Object) (Object, error) {
	return callWithSelf(callable, nil, args, nil)
}

// callWithSelf puts self before the other arguments, unless it is nil.
func callWithSelf(callable, self Object, args []Object, keywords *Dict) (Object, error) {
	if fn, ok := callable.(*Function); ok && self != nil && keywords == nil && fn.code.exactArgs == 1+len(args) {
		fn.Refcnt++
		f := newFrame(fn)
		f.Slots[0] = newRef(self)
		for i, arg := range args {
			f.Slots[1+i] = newRef(arg)
		}
		return f.run()
	}
	base := len(argumentStack)
	if self != nil {
		argumentStack = append(argumentStack, self)
	}
	for _, arg := range args { // This is quicker than one append, for so few.
		argumentStack = append(argumentStack, arg)
	}
	result, err := callObject(callable, argumentStack[base:], keywords)
	argumentStack = argumentStack[:base]
	return result, err
}

func callObject(callable Object, args []Object, keywords *Dict) (Object, error) {
	switch callable := callable.(type) {
	case *Builtin:
		if callable.owner == nil {
			return callable.call(nil, args, keywords)
		}
		if len(args) == 0 || !isInstance(args[0], callable.owner) {
			refuse("%s() on an object of another type", callable.name)
		}
		return callable.call(args[0], args[1:], keywords)
	case *Function:
		incref(callable)
		increfAll(args)
		f, err := callable.enter(args, keywords)
		if err != nil {
			return nil, err
		}
		return f.run()
	case *Method:
		return callWithSelf(callable.function, callable.self, args, keywords)
	case *Type:
		if callable.construct == nil {
			refuse("%s()", callable.name)
		}
		return callable.construct.call(callable, args, keywords)
	}
	method := typeOf(callable).lookup(nameCall)
	if method == nil {
		return nil, raise(typeError, "'%s' object is not callable", typeOf(callable).name)
	} else if !isMethodDescriptor(method) {
		refuse("calls of this '%s' object", typeOf(callable).name)
	}
	return callWithSelf(method, callable, args, keywords)
}

func (b *Builtin) call(self Object, args []Object, keywords *Dict) (Object, error) {
	if len(args) < b.least || len(args) > b.most {
		refuse("%s() with %s", b.name, plural(len(args), "argument"))
	}
	if keywords != nil && !slices.Contains(b.keywords, anyKeyword) {
		for key := range keywords.all {
			if !slices.Contains(b.keywords, key.(*Str).text) {
				refuse("%s(%s=...)", b.name, key.(*Str).text)
			}
		}
	}
	return b.body(arguments{b, self, args, keywords})
}

// runBody runs a module or a class body, whose variables are in a dictionary.
func runBody(body *Function, locals *Dict) (Object, error) {
	incref(body)
	f := newFrame(body)
	f.locals = newRef(locals).(*Dict)
	return f.run()
}

// enter makes the frame for a call. It steals the function and the positional
// arguments, so that the frame can be what keeps them alive.
func (fn *Function) enter(args []Object, keywords *Dict) (*frame, error) {
	f := newFrame(fn)
	if len(args) == fn.code.exactArgs && keywords == nil {
		f.setArguments(args)
		return f, nil
	}
	if problem := fn.bindArguments(f.Slots, args, keywords); problem != "" {
		err := raise(typeError, "%s() %s", fn.qualname.(*Str).text, problem)
		vm.EvalFrameClearAndPop(thread, &f.Frame)
		return nil, err
	}
	return f, nil
}

// setArguments steals the arguments of a call that gives just what the function takes.
func (f *frame) setArguments(args []Object) {
	slots := f.Slots
	for i, arg := range args { // This is quicker than copy, for so few.
		slots[i] = arg
	}
}

// bindArguments returns what is wrong with the call, or "".
func (fn *Function) bindArguments(slots, args []Object, keywords *Dict) string {
	c := fn.code
	named := c.argCount + c.keywordOnly
	extra, next := args[copy(slots[:c.argCount], args):], named
	if c.flags&coVarargs != 0 {
		slots[next], extra = newTuple(extra...), nil
		next++
	}
	decrefAll(extra)
	if c.flags&coVarkeywords != 0 {
		slots[next] = newDict()
	}
	for key, value := range keywords.all {
		i := slices.IndexFunc(c.variables.items[c.positionalOnly:named], key.(*Str).equals)
		if i >= 0 && slots[c.positionalOnly+i] != nil {
			return fmt.Sprintf("got multiple values for argument '%s'", key.(*Str).text)
		} else if i >= 0 {
			slots[c.positionalOnly+i] = newRef(value)
		} else if c.flags&coVarkeywords != 0 {
			slots[next].(*Dict).set(key, value)
		} else {
			refuse("the error for the unexpected keyword argument '%s'", key.(*Str).text)
		}
	}

	var defaults []Object
	if fn.defaults != nil {
		defaults = fn.defaults.(*Tuple).items
	}
	required := c.argCount - len(defaults)
	if len(extra) > 0 {
		if c.keywordOnly > 0 {
			refuse("the error for too many arguments, beside keyword-only ones")
		}
		return tooManyArguments(required, c.argCount, len(args))
	}
	var missing, missingKeywords []string
	for i := range named {
		switch {
		case slots[i] != nil:
		case i < required:
			missing = append(missing, quote(c.variableName(i)))
		case i < c.argCount:
			slots[i] = newRef(defaults[i-required])
		case fn.keywordDefaults != nil && fn.keywordDefaults.(*Dict).getString(c.variableName(i)) != nil:
			slots[i] = newRef(fn.keywordDefaults.(*Dict).getString(c.variableName(i)))
		default:
			missingKeywords = append(missingKeywords, quote(c.variableName(i)))
		}
	}
	if missing != nil {
		return missingArguments("positional", missing)
	} else if missingKeywords != nil {
		return missingArguments("keyword-only", missingKeywords)
	}
	return ""
}

func tooManyArguments(least, most, given int) string {
	takes, were := plural(most, "positional argument"), "were"
	if least < most {
		takes = fmt.Sprintf("from %d to %d positional arguments", least, most)
	}
	if given == 1 {
		were = "was"
	}
	return fmt.Sprintf("takes %s but %d %s given", takes, given, were)
}

func missingArguments(kind string, names []string) string {
	list := strings.Join(names, " and ")
	if last := len(names) - 1; last > 1 {
		list = strings.Join(names[:last], ", ") + ", and " + names[last]
	}
	return fmt.Sprintf("missing %s: %s", plural(len(names), "required "+kind+" argument"), list)
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
