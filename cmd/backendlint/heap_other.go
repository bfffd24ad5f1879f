//go:build !linux

package main

func preferHugePages(uint64) {}
