// Strings, and turning other objects into them.

package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"genmirror/objects"
)

// Str is a string.
type Str struct {
	objects.ObjectHead
	text string
}

var (
	strType = newType("str", objectType)

	nameRepr = newName("__repr__")
	nameStr  = newName("__str__")
)

func newStr(text string) *Str { return alloc(&Str{text: text}) }

// newText makes a string of what a function such as repr returns.
func newText(text string, err error) (Object, error) {
	if err != nil {
		return nil, err
	}
	return newStr(text), nil
}

func (*Str) class() *Type          { return strType }
func (*Str) traverse(func(Object)) {}

func (s *Str) equals(o Object) bool {
	other, ok := o.(*Str)
	return ok && other.text == s.text
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func repr(o Object) (string, error) { return textOf(o, nameRepr) }
func str(o Object) (string, error)  { return textOf(o, nameStr) }

func textOf(o Object, method *name) (string, error) {
	defer nest()()
	found := typeOf(o).lookup(method)
	if found == nil {
		refuse("%s.%s", typeOf(o).name, method.text)
	}
	result, err := callSpecial(found, o)
	if err != nil {
		return "", err
	}
	defer decref(result)
	if s, ok := result.(*Str); ok {
		return s.text, nil
	}
	return "", raise(typeError, "%s returned non-string (type %s)", method.text, typeOf(result).name)
}

// joinTexts joins the repr or str of each item.
func joinTexts(items []Object, text func(Object) (string, error), separator string) (string, error) {
	texts := make([]string, len(items))
	for i, item := range items {
		var err error
		if texts[i], err = text(item); err != nil {
			return "", err
		}
	}
	return strings.Join(texts, separator), nil
}

// fillIn is PyUnicode_FromFormat, for %S, %R and %p.
func fillIn(format string, args ...Object) (string, error) {
	pieces := strings.Split(format, "%")
	for i, piece := range pieces[1:] {
		var text string
		var err error
		switch piece[0] {
		case 'S':
			text, err = str(args[i])
		case 'R':
			text, err = repr(args[i])
		default:
			text = fmt.Sprintf("%p", args[i])
		}
		if err != nil {
			return "", err
		}
		pieces[i+1] = text + piece[1:]
	}
	return strings.Join(pieces, ""), nil
}

// format knows only the specifications that pad a number or a string, such as `>3`.
func format(o Object, spec string) (string, error) {
	digits, t := strings.TrimLeft(spec, "<>"), typeOf(o)
	width, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || len(spec) != len(digits)+1 || digits[0] == '0' || t != strType && t != intType && t != floatType {
		refuse("the format specification %s for a '%s'", quote(spec), t.name)
	}
	text, err := str(o)
	if spec[0] == '<' {
		return fmt.Sprintf("%-*s", width, text), err
	}
	return fmt.Sprintf("%*s", width, text), err
}

// quote is the repr of a string.
func quote(text string) string {
	mark := '\''
	if strings.ContainsRune(text, '\'') && !strings.ContainsRune(text, '"') {
		mark = '"'
	}
	var b strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune("\t\n\r", r); {
		case r == mark || r == '\\':
			b.WriteString(`\` + string(r))
		case i >= 0:
			b.WriteString(`\` + "tnr"[i:i+1])
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Z):
			// CPython may know a later Unicode, in which it is printable.
			refuse("the repr of %U, which Go's Unicode %s lacks", r, unicode.Version)
		case r < 0x100:
			fmt.Fprintf(&b, `\x%02x`, r)
		case r < 0x10000:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	return string(mark) + b.String() + string(mark)
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || '\x1c' <= r && r <= '\x1f' }

func newStrings(texts []string) *List {
	list := newList()
	for _, text := range texts {
		list.items = append(list.items, newStr(text))
	}
	return list
}

func strSubscript(a arguments) (Object, error) {
	runes, err := subscript([]rune(a.self.(*Str).text), a, "string")
	return newText(string(runes), err)
}

func strSplit(a arguments) (Object, error) {
	text := a.self.(*Str).text
	if len(a.list) == 0 {
		return newStrings(strings.FieldsFunc(text, isSpace)), nil
	}
	if separator := argument[*Str](a, 0).text; separator != "" {
		return newStrings(strings.Split(text, separator)), nil
	}
	return nil, raise(valueError, "empty separator")
}

func strJoin(a arguments) (Object, error) {
	it, err := iterOr(a.list[0], "can only join an iterable")
	if err != nil {
		return nil, err
	}
	defer decref(it)
	items, err := gather(it, listType)
	if err != nil {
		return nil, err
	}
	defer decrefAll(items)
	text := func(item Object) (string, error) { return cast[*Str](a, item).text, nil }
	return newText(joinTexts(items, text, a.self.(*Str).text))
}

func init() {
	strType.constructor(1, 1, func(a arguments) (Object, error) { return newText(str(a.list[0])) })
	reprs(strType, func(s *Str) string { return quote(s.text) })
	strType.method("__str__", 0, 0, func(a arguments) (Object, error) { return newRef(a.self), nil })
	strType.method("__getitem__", 1, 1, strSubscript)
	strType.method("split", 0, 1, strSplit)
	strType.method("join", 1, 1, strJoin)
	lengths(strType, func(s *Str) int { return len([]rune(s.text)) })
	iterates(strType, func(s *Str) Object {
		characters := newStrings(strings.Split(s.text, ""))
		defer decref(characters)
		if isASCII(s.text) {
			return iterateItems(asciiIteratorType, characters, &characters.items)
		}
		return iterateItems(strIteratorType, characters, &characters.items)
	})
	for name, test := range map[string]func(string, string) bool{
		"__contains__": strings.Contains, "startswith": strings.HasPrefix, "endswith": strings.HasSuffix,
	} {
		strType.method(name, 1, 1, func(a arguments) (Object, error) {
			return newBool(test(a.self.(*Str).text, argument[*Str](a, 0).text)), nil
		})
	}
	strType.method("strip", 0, 0, func(a arguments) (Object, error) {
		return newStr(strings.TrimFunc(a.self.(*Str).text, isSpace)), nil
	})
}
