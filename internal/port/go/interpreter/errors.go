// Raising and chaining errors, and reporting those that nothing catches.

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

var unraisableType = newType("UnraisableHookArgs", objectType)

func exceptionOf(err error) *Exception { return err.(*Exception) }

// errorMatches allows a nil error.
func errorMatches(err error, t *Type) bool {
	return err != nil && exceptionOf(err).typ.isSubtype(t)
}

func isExceptionClass(o Object) bool {
	t, ok := o.(*Type)
	return ok && t.isSubtype(baseException)
}

// handledException borrows what `sys.exception()` returns, or nil.
func handledException() error {
	item := thread.ExcInfo
	for item.ExcValue == nil && item.PreviousItem != nil {
		item = item.PreviousItem
	}
	return item.ExcValue
}

// raise returns a new error with a message.
func raise(t *Type, format string, args ...any) error {
	return raiseNew(newException(t, newStr(fmt.Sprintf(format, args...))))
}

// raiseNew steals an exception, and gives it the one being handled as its context.
func raiseNew(e *Exception) error {
	if handled := handledException(); handled != nil {
		e.setContext(exceptionOf(handled))
	}
	return e
}

// setContext first cuts e out of the chain that it is about to join, which would
// otherwise be a cycle. A program can make a cycle by itself, so the walk stops if a
// slower one catches up with it.
func (e *Exception) setContext(handled *Exception) {
	if e == handled {
		return
	}
	link, slow := handled, handled
	for steps := 0; link.context != nil; steps++ {
		if link.context == Object(e) {
			setRef(&link.context, nil)
			break
		}
		if link = link.context.(*Exception); link == slow {
			break
		}
		if steps%2 == 1 {
			slow = slow.context.(*Exception)
		}
	}
	setRef(&e.context, newRef(handled))
}

// instantiate returns the exception that a class or an instance stands for in a
// `raise` statement, or nil and no error for any other object.
func instantiate(o Object) (Object, error) {
	if isExceptionClass(o) {
		return call(o)
	} else if isInstance(o, baseException) {
		return newRef(o), nil
	}
	return nil, nil
}

// raiseStatement is `raise o`, or `raise o from cause` unless cause is nil.
func raiseStatement(o, cause Object) error {
	exc, err := instantiate(o)
	if err != nil {
		return err
	} else if exc == nil {
		return raise(typeError, "exceptions must derive from BaseException")
	}
	e := exc.(*Exception)
	if cause != nil {
		instance, err := instantiate(cause)
		if instance == nil && err == nil && cause != None {
			err = raise(typeError, "exception causes must derive from BaseException")
		}
		if err != nil {
			decref(e)
			return err
		}
		e.suppressContext = true
		setRef(&e.cause, instance)
	}
	return raiseNew(e)
}

// catches is the test of an `except` clause.
func catches(clause Object, e *Exception) (bool, error) {
	if clause == e.typ {
		return true, nil
	}
	classes, err := classesOf(clause)
	return e.isOneOf(classes), err
}

// classesOf borrows the classes that an `except` clause names.
func classesOf(clause Object) ([]Object, error) {
	classes := []Object{clause}
	if t, ok := clause.(*Tuple); ok {
		classes = t.items
	}
	for _, class := range classes {
		if !isExceptionClass(class) {
			return nil, raise(typeError, "catching classes that do not inherit from BaseException is not allowed")
		}
	}
	return classes, nil
}

func (e *Exception) isOneOf(classes []Object) bool {
	return slices.ContainsFunc(classes, func(class Object) bool { return e.typ.isSubtype(class.(*Type)) })
}

// reportUnraisable steals an error that has nobody to be raised to, and gives it to
// `sys.unraisablehook`.
func reportUnraisable(err error, format string, o Object) {
	e := exceptionOf(err)
	if f := currentFrame(); f != nil && e.traceback == nil {
		f.addTraceback(e)
	}
	// CPython drops the traceback, and so the variables of its frames, after the exception.
	defer decrefAll([]Object{newRef(e.traceback), e})
	message, failure := fillIn(format, o)
	decref(failure)
	hook := newRef(interp.modules["sys"].attribute(newName("unraisablehook")))
	defer decref(hook)
	if hook != nil && hook != None {
		info := newRecord(unraisableType, newRef(e.typ), newRef(e), newRefOrNone(e.traceback), newStr(message), None)
		result, failure := call(hook, info)
		decref(result)
		decref(info)
		if failure == nil {
			return
		}
		defer decref(failure)
		e, message = exceptionOf(failure), "Exception ignored in sys.unraisablehook"
	}
	writeError("%s:\n%s", message, formatException(e))
}

func defaultUnraisableHook(a arguments) (Object, error) {
	if typeOf(a.list[0]) != unraisableType {
		a.refuse(a.list[0])
	}
	fields := a.list[0].(*Record).fields
	writeError("%s:\n%s", fields[3].(*Str).text, formatException(fields[1].(*Exception)))
	return None, nil
}

// reportUncaught returns the exit status for the exception that ended the program.
func reportUncaught(e *Exception) int {
	if !e.typ.isSubtype(systemExit) {
		writeError("%s", formatChain(e, nil))
		if e.typ == keyboardInterrupt {
			return statusInterrupted
		}
		return statusUncaught
	}
	if args := e.args; len(args) == 0 || len(args) == 1 && args[0] == None {
		return 0
	} else if status, ok := asInt(args[0]); ok && len(args) == 1 {
		return status
	}
	writeError("%s\n", messageOf(e))
	return statusUncaught
}

func formatChain(e *Exception, seen []Object) (text string) {
	seen = append(seen, e, nil)
	if !slices.Contains(seen, e.cause) {
		text = formatChain(e.cause.(*Exception), seen)
		text += "\nThe above exception was the direct cause of the following exception:\n\n"
	} else if !slices.Contains(seen, e.context) && !e.suppressContext {
		text = formatChain(e.context.(*Exception), seen)
		text += "\nDuring handling of the above exception, another exception occurred:\n\n"
	}
	return text + formatException(e)
}

func formatException(e *Exception) string {
	var b strings.Builder
	if e.traceback != nil {
		b.WriteString("Traceback (most recent call last):\n")
	}
	for tb, _ := e.traceback.(*Traceback); tb != nil; {
		c, line, count := tb.frame.frame.code, tb.line(), 0
		for ; tb != nil && tb.frame.frame.code == c && tb.line() == line; tb, _ = tb.next.(*Traceback) {
			count++
		}
		b.WriteString(strings.Repeat(formatPlace(c.filename.text, line, c.name.text), min(count, 3)))
		if count > 3 {
			fmt.Fprintf(&b, "  [Previous line repeated %s]\n", plural(count-3, "more time"))
		}
	}
	b.WriteString(strings.TrimPrefix(e.typ.fullName(), "__main__."))
	if message := messageOf(e); message != "" {
		b.WriteString(": " + message)
	}
	return b.String() + "\n"
}

func messageOf(e *Exception) string {
	message, err := str(e)
	if err != nil {
		decref(err)
		return "<exception str() failed>"
	}
	return message
}

func formatPlace(filename string, line int, function string) string {
	return fmt.Sprintf("  File \"%s\", line %d, in %s\n%s", filename, line, function, sourceLine("    ", filename, line))
}

// sourceLine returns "" if the file cannot be read.
func sourceLine(indent, filename string, line int) string {
	source, _ := os.ReadFile(filename)
	if lines := strings.Split(string(source), "\n"); len(source) > 0 && 0 < line && line <= len(lines) {
		return indent + strings.TrimSpace(strings.TrimPrefix(lines[line-1], "\ufeff")) + "\n"
	}
	return ""
}

func init() {
	fieldNames(unraisableType, "exc_type", "exc_value", "exc_traceback", "err_msg", "object")
}
