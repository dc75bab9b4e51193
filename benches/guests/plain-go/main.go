// The bench guest as a plain WASI program, with no SDK and Go's collector as it comes.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
)

const schema = `{
  "name": "bench",
  "version": "0.1.0",
  "revision": 3,
  "functions": {
    "garbage": {
      "parameters": [{"name": "megabytes", "type": "number", "examples": [1]}],
      "returns": "string"
    }
  }
}`

type request struct {
	Call, Name string
	Arguments  []json.Number
}

// garbage allocates that many MiB, in pieces of 1 KiB, and keeps only the last MiB.
func garbage(megabytes int) string {
	recent, total := make([][]byte, 1024), 0
	for i := range megabytes << 10 {
		piece := make([]byte, 1<<10)
		recent[i%len(recent)] = piece
		total += len(piece)
	}
	return fmt.Sprintf("%d bytes", total)
}

func refusal(summary string) any {
	return map[string]any{"error": map[string]string{"summary": summary}}
}

func answer(r request) any {
	if r.Call == "describe" {
		return json.RawMessage(schema)
	}
	if r.Call != "function" || r.Name != "garbage" || len(r.Arguments) != 1 {
		return refusal("this guest has only the function garbage(megabytes)")
	}
	megabytes, err := r.Arguments[0].Int64()
	if err != nil {
		return refusal("megabytes must be a whole number that fits in 64 bits")
	}
	return map[string]string{"value": garbage(int(megabytes))}
}

func main() {
	var r request
	if err := json.NewDecoder(os.Stdin).Decode(&r); err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(answer(r)); err != nil {
		log.Fatal(err)
	}
}
