package replay

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"genmirror/objects"
)

// bindings_test.go fills these in.
var (
	constants = map[string]any{}        // the members of enums
	makers    = map[string]func() any{} // a blank struct of each class
	entries   = map[string]any{}        // the functions that an interpreter can call
)

// A stranger is an object or an error that belongs to the interpreter. The
// translated code only passes it on, or reads it as code or as a function.
type stranger struct {
	flags          int
	name, qualname objects.Object
}

func (s *stranger) GetFlags() int               { return s.flags }
func (s *stranger) GetName() objects.Object     { return s.name }
func (s *stranger) GetQualname() objects.Object { return s.qualname }
func (s *stranger) Error() string               { return "a recorded error" }

func init() {
	constants["rubbish"] = rubbish
	makers["object"] = func() any { return &stranger{} }
	makers["error"] = makers["object"]
}

// describeOther is describe, for what is not one of the translated structs.
func describeOther(o any) (string, []field) {
	if s, ok := o.(*stranger); ok {
		return "", []field{at("GetFlags", &s.flags), at("GetName", &s.name), at("GetQualname", &s.qualname)}
	}
	return "", nil
}

// A field reads and writes one field of one object.
type field struct {
	name string
	get  func() any
	set  func(any) bool // reports whether the value is of the field's type
}

func at[T any](name string, place *T) field {
	get := func() any {
		if gen, ok := any(place).(**objects.GenObject); ok && *gen != nil {
			return (*gen).AsObject()
		}
		return *place
	}
	set := func(v any) (ok bool) {
		*place, ok = cast[T](v)
		return ok
	}
	return field{name, get, set}
}

// uncast makes a GenObject of a coroutine or an async generator.
func uncast(v any) any {
	if gen := objects.GenCast(v); gen != nil {
		return gen
	}
	return v
}

func cast[T any](v any) (value T, ok bool) {
	if value, ok = v.(T); !ok {
		value, ok = uncast(v).(T)
	}
	return value, ok
}

// as returns one of the values as a T, or the zero T if it is nil or missing.
func as[T any](values []any, i int) (value T) {
	if i < len(values) {
		value, _ = cast[T](values[i])
	}
	return value
}

func pack(values ...any) []any { return values }

// A heap holds the objects of one call, under their labels.
type heap struct {
	labels  []string
	objects []any
	state   map[[2]string]step // by label and field, the step that last gave it a value
	filler  []any              // for the fields of the interpreter's objects
}

// fillers are what an object's fields hold until a recording says otherwise. It
// gives only those that were read, so the others must make no difference.
var fillers = [][]any{nil, {rubbish, objects.FrameCreated, []objects.Object{}}, {true, 99}}

var rubbish = errors.New("rubbish")

// blank returns a new object of a label's class.
func blank(label string, filler []any) any {
	class, _, _ := strings.Cut(label, "#")
	o := makers[class]()
	_, fields := describe(o)
	for _, f := range fields {
		for _, value := range filler {
			if f.set(value) {
				break
			}
		}
	}
	return o
}

// add labels an object whose fields started out with this filler.
func (h *heap) add(label string, o any, filler []any) {
	h.labels, h.objects = append(h.labels, label), append(h.objects, o)
	_, fields := describe(blank(label, filler))
	for _, f := range fields {
		if key := [2]string{label, f.name}; h.state[key].verb == "" {
			h.state[key] = step{verb: "given", words: []string{label, f.name, h.word(f.get(), "")}}
		}
	}
}

// value returns what a word stands for. A new label makes a blank object.
func (h *heap) value(word string) any {
	if n, err := strconv.Atoi(word); err == nil {
		return n
	}
	if text, err := strconv.Unquote(word); err == nil {
		return text
	}
	if list, ok := strings.CutPrefix(word, "["); ok {
		items := []objects.Object{}
		for _, item := range strings.Fields(strings.TrimSuffix(list, "]")) {
			items = append(items, h.value(item))
		}
		return items
	}
	if strings.Contains(word, "#") {
		if !slices.Contains(h.labels, word) {
			h.add(word, blank(word, h.filler), h.filler)
		}
		return h.objects[slices.Index(h.labels, word)]
	}
	switch word {
	case "nil":
		return nil
	case "true", "false":
		return word == "true"
	}
	if constant, ok := constants[word]; ok {
		return constant
	}
	return objects.Constant(word)
}

func (h *heap) values(words []string) []any {
	values := make([]any, len(words))
	for i, word := range words {
		values[i] = h.value(word)
	}
	return values
}

// word spells a value as a recording would. An object that the code has just
// made takes the label that was expected, if that is new and of its class.
func (h *heap) word(value any, expected string) string {
	switch v := value.(type) {
	case bool, int, objects.Constant:
		return fmt.Sprint(v)
	case string:
		if text, err := strconv.Unquote(expected); err == nil && text == v {
			return expected
		}
		return strconv.Quote(v)
	case []objects.Object:
		if v == nil {
			return "nil"
		}
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = h.word(item, "")
		}
		return "[" + strings.Join(items, " ") + "]"
	}
	if i := slices.Index(h.objects, value); i >= 0 {
		return h.labels[i]
	}
	if isNil(value) {
		return "nil"
	}
	for name, constant := range constants {
		if value == constant {
			return name
		}
	}
	class, _ := describe(value)
	if strings.HasPrefix(expected, class+"#") && !slices.Contains(h.labels, expected) {
		h.add(expected, value, nil)
		return expected
	}
	return "a new " + class
}
