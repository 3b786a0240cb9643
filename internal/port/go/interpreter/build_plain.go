//go:build !inline

// The plain build, which can check the counts, and has no unchecked casts.

package main

import "genmirror/objects"

// checking is set by the tests, and by the build tag pydebug.
var checking = objects.ChecksInvariants

func setChecking(on bool) { checking = on }

func frameOf(f *objects.Frame) *frame { return f.Data.(*frame) }
