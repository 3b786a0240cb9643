// Exception groups, and the opcodes of `except*`.

package main

import "slices"

// The argument of CALL_INTRINSIC_2 that ends an `except*` statement.
const intrinsicPrepReraiseStar = 1

// groupType is ExceptionGroup. A type here has only one base, so it is given the
// attributes of its other one. A group's value is the tuple of its members.
var groupType = func() *Type {
	t := newType("BaseExceptionGroup", exceptionType)
	t.name, t.qualname = "ExceptionGroup", "ExceptionGroup"
	return t
}()

func (e *Exception) members() []Object { return e.value.(*Tuple).items }

// newGroup borrows the message, and steals the tuple or list of members.
func newGroup(message, members Object) *Exception {
	group := newException(groupType, newRef(message), members)
	group.value = packTuple(*sequenceItems(members)...)
	for _, member := range group.members() {
		if !isInstance(member, exceptionType) {
			refuse("a '%s' in an exception group", typeOf(member).name)
		}
	}
	return group
}

var noMessage = newName("").Str

// subgroup returns the part of e for which matches gives what is wanted, or None. A group
// that matches counts as a whole.
func subgroup(e *Exception, matches func(*Exception) bool, wanted bool) Object {
	if isMatch := matches(e); isMatch || e.typ != groupType {
		if isMatch == wanted {
			return newRef(e)
		}
		return None
	}
	var parts []Object
	for _, member := range e.members() {
		if part := subgroup(member.(*Exception), matches, wanted); part != None {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return None
	}
	group := newGroup(e.args[0], newList(parts...))
	group.traceback, group.context, group.cause = newRef(e.traceback), newRef(e.context), newRef(e.cause)
	group.suppressContext = true // CPython sets this with the cause, even if there is none.
	return group
}

// checkEgMatch replaces an exception and a clause by what is left, and what is caught.
func checkEgMatch(f *frame, _ int) error {
	clause, rest := f.pop(), f.pop()
	defer decrefAll([]Object{rest, clause})
	classes, err := classesOf(clause)
	if err != nil {
		return err
	} else if slices.Contains(classes, Object(groupType)) {
		return raise(typeError, "catching ExceptionGroup with except* is not allowed. Use except instead.")
	}
	matches := func(e *Exception) bool { return e.isOneOf(classes) }
	var match, left Object = None, None
	if e, ok := rest.(*Exception); ok {
		match, left = subgroup(e, matches, true), subgroup(e, matches, false)
	}
	if e, ok := match.(*Exception); ok {
		if e.typ != groupType {
			e = newGroup(noMessage, newTuple(e))
			f.addTraceback(e)
		}
		old := thread.ExcInfo.ExcValue
		match, thread.ExcInfo.ExcValue = e, newRef(e).(*Exception)
		decref(old)
	}
	f.push(left)
	f.push(match)
	return nil
}

// prepReraiseStar joins what the clauses raised with what they left of the original.
func prepReraiseStar(original *Exception, outcomes []Object) Object {
	if original.typ != groupType {
		return newRef(outcomes[0])
	}
	raised, kept := newList(), map[*Exception]bool{}
	defer decref(raised)
	var keep func(*Exception)
	keep = func(e *Exception) {
		kept[e] = e.typ != groupType
		if !kept[e] {
			visitAll(e.members(), func(member Object) { keep(member.(*Exception)) })
		}
	}
	for _, outcome := range outcomes {
		if e, ok := outcome.(*Exception); !ok {
			continue
		} else if e.traceback == original.traceback && e.cause == original.cause && e.context == original.context {
			keep(e)
		} else {
			raised.items = append(raised.items, newRef(e))
		}
	}
	if rest := subgroup(original, func(e *Exception) bool { return kept[e] }, true); rest != None {
		raised.items = append(raised.items, rest)
	}
	switch len(raised.items) {
	case 0:
		return None
	case 1:
		return newRef(raised.items[0])
	}
	return newGroup(noMessage, newRef(raised))
}

func init() {
	rareOpcodes[opCheckEgMatch] = checkEgMatch
	rareOpcodes[opCallIntrinsic2] = onOperands(2, func(_ *frame, arg int, x []Object) (Object, error) {
		if arg != intrinsicPrepReraiseStar {
			refuse("type parameters")
		}
		return prepReraiseStar(x[0].(*Exception), x[1].(*List).items), nil
	})

	builtins[groupType.name] = groupType
	groupType.constructor(2, 2, func(a arguments) (Object, error) {
		if members := sequenceItems(a.list[1]); members == nil || len(*members) == 0 {
			refuse("ExceptionGroup() without a list or tuple of exceptions")
		}
		return newGroup(argument[*Str](a, 0), newRef(a.list[1])), nil
	})
	getter(groupType, "message", func(e *Exception) Object { return e.args[0] })
	getter(groupType, "exceptions", func(e *Exception) Object { return e.value })
	groupType.method("__str__", 0, 0, func(a arguments) (Object, error) {
		e := a.self.(*Exception)
		return newStr(e.args[0].(*Str).text + " (" + plural(len(e.members()), "sub-exception") + ")"), nil
	})
	groupType.method("__repr__", 0, 0, func(a arguments) (Object, error) {
		e := a.self.(*Exception)
		increfAll(e.members())
		members := newSequence(typeOf(e.args[1]), slices.Clone(e.members()))
		defer decref(members)
		return newText(fillIn("ExceptionGroup(%R, %R)", e.args[0], members))
	})
}
