// Package fuzz holds the fuzz tests of the commands' readers. Each takes a text and the seed of some edits to its values.
package fuzz
