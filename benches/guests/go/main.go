// The bench guest in Go. Built natively, `PROGRAM n` prints what the function work(n) returns.
package main

import (
	"bytes"
	"compress/flate"
	"fmt"
	"log"
	"os"
	"strconv"

	"terraform.local/tfwasm"
)

// work compresses n KiB of text.
func work(n int) (string, error) {
	text, state := make([]byte, n<<10), uint32(1)
	for i := range text {
		state = state*1664525 + 1013904223
		text[i] = "etaoin s"[state>>29]
	}
	var packed bytes.Buffer
	writer, err := flate.NewWriter(&packed, flate.DefaultCompression)
	if err != nil {
		return "", err
	}
	if _, err := writer.Write(text); err != nil {
		return "", err
	}
	err = writer.Close()
	return fmt.Sprintf("%d bytes", packed.Len()), err
}

// garbage allocates that many MiB, in pieces of 1 KiB, and keeps only the last MiB.
func garbage(megabytes int) (string, error) {
	recent, total := make([][]byte, 1024), 0
	for i := range megabytes << 10 {
		piece := make([]byte, 1<<10)
		recent[i%len(recent)] = piece
		total += len(piece)
	}
	return fmt.Sprintf("%d bytes", total), nil
}

func function(parameter string, body func(int) (string, error)) tfwasm.Function {
	return tfwasm.Function{
		Parameters: []tfwasm.Parameter{{Name: parameter, Type: tfwasm.NumberType, Examples: []any{1}}},
		Returns:    tfwasm.StringType,
		Call:       func(_ *tfwasm.Context, args tfwasm.Object) (any, error) { return body(args.Int(parameter)) },
	}
}

func init() {
	tfwasm.Serve(tfwasm.Guest{
		Name:      "bench",
		Version:   "0.1.0",
		Functions: map[string]tfwasm.Function{"work": function("n", work), "garbage": function("megabytes", garbage)},
	})
}

// main runs only natively.
func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: PROGRAM n")
	}
	n, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	text, err := work(n)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(text)
}
