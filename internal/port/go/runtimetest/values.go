// The rules for calls, attributes, slots, values and reports.

package runtimetest

import (
	"strings"

	"genmirror/objects"
)

func init() { rules = append(rules, valueRules...) }

var slots = []string{objects.SlotAmAwait, objects.SlotAmAiter, objects.SlotAmAnext, objects.SlotTpIternext}

func (k *kit) str(text string) Object { return k.must(objects.UnicodeFromFormat(text)) }

var valueRules = []rule{
	{"ObjectCallFunctionObjArgs", "passes the arguments up to the first nil", func(k *kit) {
		k.shows(k.call("arguments", objects.None(), objects.True(), nil, objects.False()), "(None, True)")
	}},
	{"ObjectCallFunctionObjArgs", "returns the error of the call", func(k *kit) {
		k.fails("KeyError('failed')")(objects.ObjectCallFunctionObjArgs(k.get("fail")))
	}},
	{"ObjectCallMethodOneArg", "is `o.name(arg)`, for a method or an attribute", func(k *kit) {
		k.shows(k.must(objects.ObjectCallMethodOneArg(k.call("Thing"), "echo", objects.True())), "True")
		k.shows(k.must(objects.ObjectCallMethodOneArg(k.call("Awkward"), "own", objects.True())), "(True,)")
		k.fails("KeyError('failed')")(objects.ObjectCallMethodOneArg(k.call("Awkward"), "broken", objects.None()))
	}},
	{"ObjectGetOptionalAttr", "returns nil and no error for an AttributeError", func(k *kit) {
		k.shows(k.attr(k.call("Thing"), "name"), "'thing'")
		k.shows(k.attr(k.call("Thing"), "missing"), "nil")
		k.shows(k.attr(k.call("Awkward"), "absent"), "nil")
	}},
	{"ObjectGetOptionalAttr", "returns any other error", func(k *kit) {
		k.fails("KeyError('failed')")(objects.ObjectGetOptionalAttr(k.call("Awkward"), "broken"))
	}},
	{"HasSlot", "looks in the type, and not in the object", func(k *kit) {
		for _, slot := range slots {
			k.equal(objects.HasSlot(k.call("Slots"), slot), true)
			k.equal(objects.HasSlot(k.call("Awkward"), slot), false)
		}
	}},
	{"HasSlot", "follows the tables of the translated types", func(k *kit) {
		for _, slot := range slots {
			k.equal(objects.HasSlot(k.call("plain"), slot), slot == objects.SlotTpIternext)
		}
	}},
	{"CallSlot", "calls the special method, and keeps a StopIteration's value", func(k *kit) {
		for _, slot := range slots[:3] {
			k.shows(k.must(objects.CallSlot(k.call("Slots"), slot)), "'"+strings.TrimPrefix(slot, "am_")+"'")
		}
		k.fails("StopIteration('result')")(objects.CallSlot(k.call("Slots"), objects.SlotTpIternext))
	}},
	{"CallSlot", "falls back on `__getitem__` for tp_iter", func(k *kit) {
		iterator := k.must(objects.CallSlot(k.call("Indexed"), objects.SlotTpIter))
		k.shows(k.must(objects.CallSlot(iterator, objects.SlotTpIternext)), "'item'")
	}},
	{"CallSlot", "refuses what tp_iter returns if it is no iterator", func(k *kit) {
		k.fails(`TypeError("iter() returned non-iterator of type 'int'")`)(objects.CallSlot(k.call("Slots"), objects.SlotTpIter))
	}},
	{"TpName", "cuts the name to limit bytes, unless that is 0", func(k *kit) {
		for limit, want := range map[int]string{0: "Indexed", 5: "Index", 100: "Indexed"} {
			k.equal(objects.TpName(k.call("Indexed"), limit), want)
		}
	}},
	{"ObjectTypeCheck", "accepts the class and its subclasses only", func(k *kit) {
		k.equal(objects.ObjectTypeCheck(k.call("Done"), objects.ExcStopIteration), true)
		k.equal(objects.ObjectTypeCheck(k.get("Done"), objects.ExcStopIteration), false)
		k.equal(objects.ObjectTypeCheck(k.get("Done"), objects.TypeType), true)
		k.equal(objects.ObjectTypeCheck(k.str("text"), objects.UnicodeType), true)
		k.equal(objects.ObjectTypeCheck(k.attr(k.call("raised"), "__traceback__"), objects.TraceBackType), true)
	}},
	{"UnicodeFromFormat", "puts str() for %S, repr() for %R and an address for %p", func(k *kit) {
		thing := k.call("Thing")
		text, _, _ := strings.Cut(k.Text(k.must(objects.UnicodeFromFormat("%S, %R at %p", thing, thing, thing))), "x")
		k.equal(text, "thing, <thing> at 0")
	}},
	{"UnicodeFromFormat", "returns the error of a repr that fails", func(k *kit) {
		k.fails("KeyError('failed')")(objects.UnicodeFromFormat("%R", k.call("Awkward")))
	}},
	{"LongFromLong", "returns an int", func(k *kit) { k.shows(objects.LongFromLong(-1000), "-1000") }},
	{"TuplePack", "returns a tuple of the items", func(k *kit) {
		k.shows(objects.TuplePack(k.call("Thing"), objects.None()), "(<thing>, None)")
		k.shows(objects.TuplePack(), "()")
	}},

	{"SysAudit", "calls the hooks, and returns the error of one that fails", func(k *kit) {
		k.setUp("watch_audits")
		k.shows(objects.SysAudit("runtimetest", k.call("Thing"), "name"), "KeyError('failed')")
		k.logged("[(<thing>, 'name')]")
	}},
	{"ErrFormatUnraisable", "gives the error and the message to sys.unraisablehook", func(k *kit) {
		k.setUp("watch_unraisable")
		objects.ErrFormatUnraisable(k.failure(), "while closing %R", k.call("Thing"))
		k.logged("[(KeyError('thrown'), 'while closing <thing>')]")
	}},
	{"ErrWarnFormat", "returns the warning if a filter makes it an error", func(k *kit) {
		k.setUp("watch_warnings", k.str("error"))
		k.shows(objects.ErrWarnFormat(nil, objects.ExcRuntimeWarning, "text"), "RuntimeWarning('text')")
	}},
	{"ErrWarnFormat", "gives the warning with its message filled in", func(k *kit) {
		k.setUp("watch_warnings", k.str("always"))
		k.shows(objects.ErrWarnFormat(nil, objects.ExcRuntimeWarning, "about %R", k.call("Thing")), "nil")
		k.logged("[RuntimeWarning('about <thing>')]")
	}},
	{"GetWarningsAttr", "returns nil and no error for a missing attribute", func(k *kit) {
		k.shows(k.must(objects.GetWarningsAttr("no_such_attribute")), "nil")
	}},
	{"ThreadStateGet", "returns the same state each time", func(k *kit) {
		k.equal(objects.ThreadStateGet() != nil && objects.ThreadStateGet() == objects.ThreadStateGet(), true)
	}},
	{"EvalNoToolsForUnwind", "is true while no debugger or profiler is set", func(k *kit) {
		k.equal(objects.EvalNoToolsForUnwind(objects.ThreadStateGet()), true)
	}},
}
