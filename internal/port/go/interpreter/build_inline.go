//go:build inline

// The quick build, which is what `genmirror run --go` uses. See objects.Inline.

package main

import (
	"unsafe"

	"genmirror/objects"
)

const checking = false

func setChecking(bool) {}

// frameOf is a cast, since a frame starts with its Frame.
func frameOf(f *objects.Frame) *frame { return (*frame)(unsafe.Pointer(f)) }
