package main

import (
	"testing"

	"genmirror/objects"
)

// BenchmarkSend does what the one in ../interpreter does with no goroutine.
func BenchmarkSend(b *testing.B) {
	gen := NewGenerator("echoing", func(f *Frame) (value objects.Object, err error) {
		for value = objects.None(); err == nil; {
			value, err = f.Yield(value)
		}
		return nil, err
	})
	objects.GeneratorSend(gen, objects.None())
	for b.Loop() {
		objects.GeneratorSend(gen, 1000)
	}
	objects.GeneratorClose(gen)
}
