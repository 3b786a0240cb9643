// This file has what a port may leave out of its runtime, with the defaults.

package objects

// RenormalizeException returns the error to raise for exc, as the C's
// _PyErr_SetObject finds it before it chains. That is exc, unless a metaclass's
// __subclasscheck__ fails or disowns its own class.
//
// References: it steals exc.
var RenormalizeException = func(exc error) error { return exc }
