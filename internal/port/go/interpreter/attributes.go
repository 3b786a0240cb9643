// Getting and setting attributes, and calling special methods.

package main

var (
	nameGetattr = newName("__getattr__")
)

// withDict is an object that a program can give attributes of its own.
type withDict interface {
	instance() *Instance
}

// getMethod returns an attribute, or nil if there is none. For a method it makes no
// bound object, but returns the function and true.
func getMethod(o Object, n *name) (attribute Object, isMethod bool, err error) {
	found := typeOf(o).lookup(n)
	if isDataDescriptor(found) {
		attribute, err = bind(found, o)
		return attribute, false, err
	}
	switch o := o.(type) {
	case *Type:
		if own := o.lookup(n); own != nil {
			return bindToClass(own, o), false, nil
		}
	case withDict:
		if own := o.instance().attribute(n); own != nil {
			return newRef(own), false, nil
		}
	}
	if isMethodDescriptor(found) {
		return newRef(found), true, nil
	}
	attribute, err = bind(found, o)
	return attribute, false, err
}

func isDataDescriptor(o Object) bool {
	switch o := o.(type) {
	case *Getset:
		return true
	case *Record:
		return o.typ == propertyType
	}
	return false
}

func isMethodDescriptor(o Object) bool {
	switch o := o.(type) {
	case *Function:
		return true
	case *Builtin:
		return o.owner != nil
	}
	return false
}

// bind returns what an attribute of o's type is, when it is read through o.
func bind(found, o Object) (Object, error) {
	if getset, ok := found.(*Getset); ok {
		return getset.get(o)
	} else if isDataDescriptor(found) {
		return call(found.(*Record).fields[0], o)
	} else if isMethodDescriptor(found) {
		return newMethod(found, o), nil
	}
	return bindToClass(found, typeOf(o)), nil
}

func bindToClass(found Object, t *Type) Object {
	switch found := found.(type) {
	case *lacking:
		refuse("%s", found.what)
	case *Record:
		if found.typ == staticmethodType {
			return newRef(found.fields[0])
		} else if found.typ == classmethodType {
			return newMethod(found.fields[0], t)
		}
	}
	return newRef(found)
}

// loadMethod is getMethod with `__getattr__`, and an error for a missing attribute.
func loadMethod(o Object, n *name) (Object, bool, error) {
	attribute, isMethod, err := getMethod(o, n)
	if attribute != nil || err != nil && !errorMatches(err, attributeError) {
		return attribute, isMethod, err
	}
	if fallback := typeOf(o).lookup(nameGetattr); fallback != nil {
		decref(err)
		attribute, err = callSpecial(fallback, o, n.Str)
	} else if err == nil {
		err = noAttribute(o, n)
	}
	return attribute, false, err
}

func getAttr(o Object, n *name) (Object, error) {
	attribute, isMethod, err := loadMethod(o, n)
	if !isMethod {
		return attribute, err
	}
	defer decref(attribute)
	return newMethod(attribute, o), nil
}

// getOptionalAttr returns nil and no error for a missing attribute.
func getOptionalAttr(o Object, n *name) (Object, error) {
	attribute, err := getAttr(o, n)
	if errorMatches(err, attributeError) {
		decref(err)
		return nil, nil
	}
	return attribute, err
}

func noAttribute(o Object, n *name) error {
	var err error
	if t, ok := o.(*Type); ok {
		err = raise(attributeError, "type object '%s' has no attribute '%s'", t.name, n.text)
	} else if typeOf(o) == moduleType {
		refuse("%s.%s", o.(*Instance).dict.getString("__name__").(*Str).text, n.text)
	} else {
		err = raise(attributeError, "'%s' object has no attribute '%s'", typeOf(o).name, n.text)
	}
	exceptionOf(err).value = newRef(o) // CPython's holds it too, as `obj`.
	return err
}

// setAttr deletes the attribute if the value is nil.
func setAttr(o Object, n *name, value Object) error {
	t := typeOf(o)
	switch found := t.lookup(n).(type) {
	case *lacking:
		refuse("assignment to %s", found.what)
	case *Getset:
		if found.set == nil {
			return raise(attributeError, "attribute '%s' of '%s' objects is not writable", n.text, t.name)
		}
		return found.set(o, value)
	case *Record:
		if found.typ == propertyType {
			refuse("assignment to a property")
		}
	}
	switch o := o.(type) {
	case *Type:
		return o.setAttribute(n, value)
	case withDict:
		if !o.instance().setAttribute(n, value) {
			return noAttribute(o, n)
		}
		return nil
	}
	if t == staticmethodType || t == classmethodType {
		refuse("the attributes of a %s", t.name)
	} else if t.lookup(n) != nil {
		return raise(attributeError, "'%s' object attribute '%s' is read-only", t.name, n.text)
	}
	const format = "'%s' object has no attribute '%s' and no __dict__ for setting new attributes"
	return raise(attributeError, format, t.name, n.text)
}

// callMethod is `o.name(*args)`.
func callMethod(o Object, n *name, args ...Object) (Object, error) {
	method, isMethod, err := loadMethod(o, n)
	if err != nil {
		return nil, err
	}
	defer decref(method)
	if isMethod {
		return callWithSelf(method, o, args, nil)
	}
	return call(method, args...)
}

// callSpecial calls a method that has been found in o's type.
func callSpecial(found, o Object, args ...Object) (Object, error) {
	if isMethodDescriptor(found) {
		return callWithSelf(found, o, args, nil)
	}
	method, err := bind(found, o)
	if err != nil {
		return nil, err
	}
	result, err := call(method, args...)
	decref(method)
	return result, err
}

// requireSpecial calls a special method. If there is none, it raises a TypeError
// whose message has a %s for the type's name.
func requireSpecial(o Object, n *name, missing string, args ...Object) (Object, error) {
	found := typeOf(o).lookup(n)
	if found == nil {
		return nil, raise(typeError, missing, typeOf(o).name)
	}
	return callSpecial(found, o, args...)
}

// loadAttr is LOAD_ATTR. For a call it pushes two things: a method and its object, or
// else the attribute and nil.
func (f *frame) loadAttr(n *name, isForCall bool) error {
	owner := f.pop()
	if o, ok := owner.(*Instance); ok && !isForCall && o.typ.lookup(n) == nil {
		if own := o.attribute(n); own != nil {
			f.push(newRef(own))
			decref(o)
			return nil
		}
	}
	if !isForCall {
		attribute, err := getAttr(owner, n)
		decref(owner)
		return f.pushResult(attribute, err)
	}
	attribute, isMethod, err := loadMethod(owner, n)
	if !isMethod {
		decref(owner)
		owner = nil
	}
	if err == nil {
		f.push(attribute)
		f.push(owner)
	}
	return err
}

// storeAttr is STORE_ATTR.
func (f *frame) storeAttr(n *name) error {
	owner, value := f.pop(), f.pop()
	if o, ok := owner.(*Instance); ok && o.typ.isClass && o.typ.lookup(n) == nil {
		o.store(n, value)
		decref(o)
		return nil
	}
	err := setAttr(owner, n, value)
	decref(owner)
	decref(value)
	return err
}
