// The warnings module, with filters by category only.

package main

import (
	"slices"
	"strings"

	"genmirror/objects"
)

type warningFilter struct {
	action   string
	category *Type
}

// A warning has been shown, and under the default action is not shown again.
type warning struct {
	text     string
	category *Type
	line     int
}

func simpleFilter(a arguments) (Object, error) {
	filter := warningFilter{argument[*Str](a, 0).text, warningType}
	if len(a.list) > 1 {
		filter.category = argument[*Type](a, 1)
	}
	if !slices.Contains([]string{"always", "default", "error", "ignore"}, filter.action) {
		refuse("the warning filter '%s'", filter.action)
	}
	incref(filter.category)
	interp.warningFilters = slices.Insert(interp.warningFilters, 0, filter)
	clear(interp.warned)
	return None, nil
}

// warn blames the frame that is so many calls out.
func warn(category *Type, text string, depth int) error {
	filename, line := "<sys>", 0
	if f := frameAt(depth); f != nil {
		filename, line = f.code.filename.text, f.line()
	}
	action := "default"
	applies := func(filter warningFilter) bool { return category.isSubtype(filter.category) }
	if i := slices.IndexFunc(interp.warningFilters, applies); i >= 0 {
		action = interp.warningFilters[i].action
	}
	if action == "ignore" || interp.warned[warning{text, category, line}] {
		return nil
	}
	interp.warned[warning{text, category, line}] = action == "default"

	args := newTuple(newStr(text), newRef(category), newStr(filename), newInt(line), None, None)
	defer decref(args)
	message, err := call(category, args.items[0])
	if err != nil {
		return err
	} else if action == "error" {
		return raiseNew(message.(*Exception))
	}
	setRef(&args.items[0], message)
	show := newRef(interp.modules["warnings"].attribute(newName("showwarning")))
	if show == nil {
		show = newBuiltin("showwarning", 4, 6, showWarning)
	}
	result, err := call(show, args.items...)
	decrefAll([]Object{show, result})
	return err
}

func showWarning(a arguments) (Object, error) {
	category, filename, line := argument[*Type](a, 1), argument[*Str](a, 2).text, a.int(3)
	text, err := str(a.list[0])
	if err == nil {
		writeError("%s:%d: %s: %s\n%s", filename, line, category.name, text, sourceLine("  ", filename, line))
	}
	return unlessError(None, err)
}

func warningsWarn(a arguments) (Object, error) {
	category, stacklevel := userWarning, 1
	if o := noneAsNil(a.named(1, "category")); o != nil {
		category = cast[*Type](a, o)
	}
	if o := a.named(2, "stacklevel"); o != nil {
		stacklevel = cast[*Int](a, o).n
	}
	if !category.isSubtype(warningType) {
		a.refuse(category)
	}
	return unlessError(None, warn(category, argument[*Str](a, 0).text, stacklevel-1))
}

func warnUnawaitedCoroutine(a arguments) (Object, error) {
	coro := argument[*objects.Coroutine](a, 0)
	text := "coroutine '" + coro.Qualname.(*Str).text + "' was never awaited\n"
	if origin, ok := coro.OriginOrFinalizer.(*Tuple); ok {
		text += "Coroutine created at (most recent call last)\n"
		for _, entry := range slices.Backward(origin.items) {
			place := entry.(*Tuple).items
			text += formatPlace(place[0].(*Str).text, place[1].(*Int).n, place[2].(*Str).text)
		}
	}
	return unlessError(None, warn(runtimeWarning, strings.TrimRight(text, "\n"), 0))
}
