// The opcodes that stay in their frame, apart from the commonest.

package main

import (
	"slices"

	"genmirror/objects"
	"genmirror/vm"
)

// The arguments of CALL_INTRINSIC_1.
const (
	intrinsicStopiterationError = 3
	intrinsicAsyncGenWrap       = 4
	intrinsicListToTuple        = 6
)

// step runs one instruction.
func (f *frame) step(op opcode, arg int) error {
	switch op {
	case opLoadFastCheck, opLoadFastAndClear, opDeleteFast, opMakeCell, opCopyFreeVars,
		opLoadDeref, opStoreDeref, opDeleteDeref:
		return f.stepVariable(op, arg)
	case opLoadName, opStoreName, opDeleteName, opStoreGlobal, opDeleteGlobal,
		opDeleteAttr, opImportName, opImportFrom:
		return f.stepName(op, &f.code.names[arg])

	case opLoadGlobal:
		err := f.pushResult(loadGlobal(&f.code.names[arg>>1]))
		if err == nil && arg&1 != 0 {
			f.push(nil)
		}
		return err
	case opCopy:
		f.push(newRef(f.peek(arg)))
	case opSwap:
		f.Slots[f.Top-1], f.Slots[f.Top-arg] = f.peek(arg), f.peek(1)

	case opBuildTuple:
		f.push(newTuple(f.popMany(arg)...))
	case opBuildList:
		f.push(newList(f.popMany(arg)...))
	case opBuildSlice:
		f.push(newRecord(sliceType, append(slices.Clone(f.popMany(arg)), None)[:3]...))
	case opListAppend:
		item, list := f.pop(), f.peek(arg).(*List)
		list.items = append(list.items, item)
	case opUnpackSequence:
		return f.unpack(arg, -1)
	case opUnpackEx:
		return f.unpack(arg&0xff, arg>>8)

	case opMakeFunction:
		f.push(newFunction(f.pop().(*Code)))
	case opSetFunctionAttribute:
		fn := f.pop().(*Function)
		*map[int]*Object{1: &fn.defaults, 2: &fn.keywordDefaults, 8: &fn.closure, 16: &fn.annotate}[arg] = f.pop()
		f.push(fn)
	case opLoadBuildClass:
		f.push(builtins["__build_class__"])
	case opLoadLocals:
		f.push(newRef(f.locals))
	case opLoadCommonConstant:
		f.push(newRef([]Object{assertionError, notImplemented, tupleType, builtins["all"], builtins["any"]}[arg]))

	case opPushExcInfo:
		e := f.pop()
		f.push(None)
		if thread.ExcInfo.ExcValue != nil {
			f.Slots[f.Top-1] = thread.ExcInfo.ExcValue
		}
		thread.ExcInfo.ExcValue = newRef(e).(*Exception)
		f.push(e)
	case opPopExcept:
		old := thread.ExcInfo.ExcValue
		thread.ExcInfo.ExcValue, _ = f.pop().(error)
		decref(old)
	case opLoadSpecial:
		return f.loadSpecial(arg)
	case opWithExceptStart:
		e := f.peek(1).(*Exception)
		traceback := newRefOrNone(e.traceback)
		result, err := callWithSelf(f.peek(5), f.peek(4), []Object{e.typ, e, traceback}, nil)
		decref(traceback)
		return f.pushResult(result, err)

	default:
		if rare := rareOpcodes[op]; rare != nil {
			return rare(f, arg)
		}
		return f.stepOnOperands(op, arg)
	}
	return nil
}

// operandCount returns how many values an opcode of `evaluate` takes from the stack.
func operandCount(op opcode, arg int) int {
	switch op {
	case opBinaryOp, opCompareOp, opIsOp, opContainsOp, opDeleteSubscr, opMapAdd, opFormatWithSpec:
		return 2
	case opBinarySlice, opStoreSubscr, opLoadSuperAttr:
		return 3
	case opBuildString:
		return arg
	case opBuildMap:
		return 2 * arg
	}
	return 1
}

// stepOnOperands takes an opcode's operands, pushes any result, and drops them.
func (f *frame) stepOnOperands(op opcode, arg int) error {
	operands := f.popMany(min(operandCount(op, arg), f.Top))
	result, err := f.evaluate(op, arg, operands)
	decrefAll(operands)
	if result != nil {
		f.push(result)
	}
	if op == opLoadSuperAttr && arg&1 != 0 && err == nil {
		f.push(nil)
	}
	return err
}

// evaluate returns nil for an opcode that pushes nothing.
func (f *frame) evaluate(op opcode, arg int, x []Object) (Object, error) {
	switch op {
	case opBinaryOp:
		return binaryOperation(operator(arg), x[0], x[1])
	case opCompareOp:
		result, err := compare(comparison(arg>>5), x[0], x[1])
		return unlessError(newBool(result), err)
	case opIsOp:
		return newBool(identical(x[0], x[1]) == (arg == 0)), nil
	case opContainsOp:
		found, err := contains(x[1], x[0])
		return unlessError(newBool(found == (arg == 0)), err)
	case opToBool:
		truth, err := isTrue(x[0])
		return unlessError(newBool(truth), err)
	case opUnaryNot:
		return newBool(x[0] == False), nil
	case opUnaryNegative:
		if !isNumber(x[0]) {
			return nil, raise(typeError, "bad operand type for unary -: '%s'", typeOf(x[0]).name)
		}
		return numberOperation(multiply, smallInt(-1), x[0])
	case opGetIter:
		return getIter(x[0])

	case opBinarySlice:
		slice := newRecord(sliceType, newRef(x[1]), newRef(x[2]), None)
		defer decref(slice)
		return getItem(x[0], slice)
	case opStoreSubscr:
		return nil, setItem(x[1], x[2], x[0])
	case opDeleteSubscr:
		return nil, setItem(x[0], x[1], nil)
	case opLoadSuperAttr:
		proxy, err := call(x[0], x[1], x[2])
		if err != nil {
			return nil, err
		}
		defer decref(proxy)
		return getAttr(proxy, &f.code.names[arg>>2])

	case opListExtend:
		if !isIterable(x[0]) {
			return nil, raise(typeError, "Value after * must be an iterable, not %s", typeOf(x[0]).name)
		}
		return nil, f.peek(arg).(*List).extend(x[0])
	case opBuildMap:
		d := newDict()
		for pair := range slices.Chunk(x, 2) {
			d.set(pair[0], pair[1])
		}
		return d, nil
	case opMapAdd:
		f.peek(arg).(*Dict).set(x[0], x[1])
		return nil, nil
	case opDictUpdate, opDictMerge:
		mergeDict(f.peek(arg).(*Dict), x[0], op == opDictMerge)
		return nil, nil

	case opFormatSimple:
		return newText(str(x[0]))
	case opFormatWithSpec:
		return newText(format(x[0], x[1].(*Str).text))
	case opConvertValue:
		if arg <= 2 {
			return newText([]func(Object) (string, error){str, repr}[arg-1](x[0]))
		}
	case opBuildString:
		return newText(joinTexts(x, str, ""))
	}
	refuse("the opcode %s (with argument %d)", opcodes[op].name, arg)
	return nil, nil
}

func mergeDict(d *Dict, o Object, areKeywords bool) {
	other, ok := o.(*Dict)
	if !ok {
		refuse("`**` before a '%s'", typeOf(o).name)
	}
	for key := range other.all {
		if areKeywords && (!isStr(key) || d.find(key) >= 0) {
			refuse("the error for a repeated or unsuitable keyword")
		}
	}
	d.update(other)
}

func (f *frame) stepVariable(op opcode, arg int) error {
	switch op {
	case opMakeCell:
		f.Slots[arg] = alloc(&Cell{contents: f.Slots[arg]})
	case opCopyFreeVars:
		cells := f.Funcobj.(*Function).closure.(*Tuple).items
		increfAll(cells)
		copy(f.Slots[f.code.variableCount-arg:], cells)
	case opLoadFastAndClear:
		f.push(f.Slots[arg])
		f.Slots[arg] = nil
	case opStoreDeref:
		setRef(&f.cellAt(arg).contents, f.pop())
	default:
		variable := &f.Slots[arg]
		if op == opLoadDeref || op == opDeleteDeref {
			variable = &f.cellAt(arg).contents
		}
		if *variable == nil {
			return f.unbound(arg)
		} else if op == opLoadDeref || op == opLoadFastCheck {
			f.push(newRef(*variable))
		} else {
			setRef(variable, nil)
		}
	}
	return nil
}

func (f *frame) unbound(index int) error {
	const where = "variable '%s' where it is not associated with a value"
	if f.code.variableKinds[index]&kindFree != 0 {
		return raise(nameError, "cannot access free "+where+" in enclosing scope", f.code.variableName(index))
	}
	return raise(unboundLocalError, "cannot access local "+where, f.code.variableName(index))
}

func (f *frame) stepName(op opcode, n *name) error {
	namespace := f.locals
	if op == opStoreGlobal || op == opDeleteGlobal {
		namespace = interp.globals
	}
	switch op {
	case opLoadName:
		if value := namespace.getString(n.text); value != nil && namespace != interp.globals {
			return f.pushResult(newRef(value), nil)
		}
		return f.pushResult(loadGlobal(n))
	case opStoreName, opStoreGlobal:
		value := f.pop()
		namespace.set(n.Str, value)
		decref(value)
	case opDeleteName, opDeleteGlobal:
		if !namespace.remove(n.Str) {
			return undefined(n)
		}
	case opDeleteAttr:
		owner := f.pop()
		defer decref(owner)
		return setAttr(owner, n, nil)
	case opImportName:
		if interp.modules[n.text] == nil || f.peek(2).(*Int).n != 0 {
			refuse("the module %s", n.text)
		}
		decrefAll(f.popMany(2))
		f.push(newRef(interp.modules[n.text]))
	case opImportFrom:
		return f.pushResult(getAttr(f.peek(1), n))
	}
	return nil
}

func loadGlobal(n *name) (Object, error) {
	if n.globalVersion != globalsVersion {
		if i := interp.globals.findString(n.text); i >= 0 {
			n.global = &interp.globals.entries[i].value
		} else if builtin := builtins[n.text]; builtin != nil {
			n.global = &builtin
		} else {
			return nil, undefined(n)
		}
		if lacked, ok := (*n.global).(*lacking); ok {
			refuse("%s", lacked.what)
		}
		n.globalVersion = globalsVersion
	}
	return newRef(*n.global), nil
}

func undefined(n *name) error { return raise(nameError, "name '%s' is not defined", n.text) }

var contextMethods = []*name{newName("__enter__"), newName("__exit__"), newName("__aenter__"), newName("__aexit__")}

// loadSpecial finds a context manager's method, and pushes it as loadAttr does.
func (f *frame) loadSpecial(which int) error {
	t := typeOf(f.peek(1))
	if found := t.lookup(contextMethods[which]); found != nil {
		manager := f.pop()
		if isMethodDescriptor(found) {
			f.push(newRef(found))
			f.push(manager)
			return nil
		}
		err := f.pushResult(bind(found, manager))
		decref(manager)
		f.push(nil)
		return err
	}
	protocols, statements := []string{"", "asynchronous "}, []string{"with", "async with"}
	own, other := which/2, 1-which/2
	message := "'" + t.qualname + "' object does not support the " + protocols[own] +
		"context manager protocol (missed " + contextMethods[which].text + " method)"
	if t.lookup(contextMethods[2*other]) != nil && t.lookup(contextMethods[2*other+1]) != nil {
		message += " but it supports the " + protocols[other] + "context manager protocol. " +
			"Did you mean to use '" + statements[other] + "'?"
	}
	return raise(typeError, "%s", message)
}

// unpack pushes an iterable's items, the last first. Unless after is negative, those
// between the first `before` and the last `after` go in a list.
func (f *frame) unpack(before, after int) error {
	o, items := f.pop(), newList()
	defer decref(o)
	defer decref(items)
	if !isIterable(o) {
		return raise(typeError, "cannot unpack non-iterable %s object", typeOf(o).name)
	}
	it, err := getIter(o)
	defer decref(it)
	if after < 0 || before > 0 { // With a star, the rest is left in the iterator.
		err = drain(newRef(it), err, func(item Object) (bool, error) {
			items.items = append(items.items, newRef(item))
			return len(items.items) < before || after < 0 && len(items.items) == before, nil
		})
	}
	if after >= 0 && err == nil && len(items.items) == before {
		err = items.extend(it)
	}
	switch got := len(items.items); {
	case err != nil:
		return err
	case after < 0 && got < before:
		return raise(valueError, "not enough values to unpack (expected %d, got %d)", before, got)
	case after < 0 && got > before && (sequenceItems(o) != nil || typeOf(o) == dictType):
		got, _ = length(o)
		return raise(valueError, "too many values to unpack (expected %d, got %d)", before, got)
	case after < 0 && got > before:
		return raise(valueError, "too many values to unpack (expected %d)", before)
	case after >= 0 && got < before+after:
		return raise(valueError, "not enough values to unpack (expected at least %d, got %d)", before+after, got)
	case after >= 0:
		items.items = slices.Replace(items.items, before, got-after, Object(newList(items.items[before:got-after]...)))
	}
	visitAll(items.items, f.push)
	items.items = nil
	return nil
}

func (f *frame) callIntrinsic(which int) error {
	o := f.pop()
	switch which {
	case intrinsicStopiterationError:
		f.push(vm.StopiterationError(thread, o))
	case intrinsicAsyncGenWrap:
		f.push(objects.AsyncGenValueWrapperNew(o))
	case intrinsicListToTuple:
		f.push(packTuple(o.(*List).items...))
	default:
		refuse("the opcode CALL_INTRINSIC_1 (with argument %d)", which)
	}
	decref(o)
	return nil
}

func (f *frame) checkExcMatch() error {
	clause := f.pop()
	found, err := catches(clause, f.peek(1).(*Exception))
	decref(clause)
	return f.pushResult(newBool(found), err)
}
