// T-strings.

package main

var (
	templateType      = newType("string.templatelib.Template", objectType)
	interpolationType = newType("string.templatelib.Interpolation", objectType)
)

// buildInterpolation reads a conversion such as `!r` from the high bits of its argument.
// The lowest bit says whether there is a format specification.
func buildInterpolation(f *frame, arg int) error {
	var conversion, spec Object = None, nil
	if arg&1 != 0 {
		spec = f.pop()
	} else {
		spec = newStr("")
	}
	if i := arg >> 2; i > 0 {
		conversion = newStr("sra"[i-1 : i])
	}
	x := f.popMany(2)
	return f.pushResult(newRecord(interpolationType, x[0], x[1], conversion, spec), nil)
}

func init() {
	rareOpcodes[opBuildInterpolation] = buildInterpolation
	rareOpcodes[opBuildTemplate] = func(f *frame, _ int) error {
		x := f.popMany(2)
		return f.pushResult(newRecord(templateType, x[0], x[1]), nil)
	}
	fieldNames(interpolationType, "value", "expression", "conversion", "format_spec")
	fieldNames(templateType, "strings", "interpolations")
	computed(templateType, "values", func(template *Record) Object {
		values := newTuple()
		for _, interpolation := range template.fields[1].(*Tuple).items {
			values.items = append(values.items, newRef(interpolation.(*Record).fields[0]))
		}
		return values
	})
}
