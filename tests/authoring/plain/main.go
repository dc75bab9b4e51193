// A plain guest that answers every kind of request.
package main

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"
)

//go:embed schema.json
var schema []byte

type object = map[string]any

type request struct {
	Call, Type, Name, Seed, ID string
	Arguments                  any
	Prior, State               object
	Values                     []string
	UnixMs                     int64 `json:"unix_ms"`
	Expired                    bool
}

var sink []byte

func main() {
	text, _ := io.ReadAll(os.Stdin)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var r request
	if err := decoder.Decode(&r); err != nil {
		panic(err)
	}
	if r.Call == "describe" {
		os.Stdout.Write(schema)
		return
	}
	json.NewEncoder(os.Stdout).Encode(answer(r, string(text)))
}

func answer(r request, text string) object {
	args, _ := r.Arguments.(object)
	var value any
	switch r.Call {
	case "validate":
		if args["note"] == "forbidden" {
			return object{"error": object{"summary": "Bad note", "path": []any{"note"}}}
		}
		if args["note"] == "odd" {
			return object{"error": nil, "warnings": []any{object{"summary": "Odd note"}}}
		}
	case "compute":
		value = compute(r, args, text)
	case "import":
		value = object{"result": r.ID}
	case "adopt":
		value = object{"breaks": "it has another size"}
		if len(r.Prior["result"].(string)) == size(args) {
			value = object{"fits": true}
		}
	case "upgrade":
		value = object{"result": r.State["old"], "size": "8", "gone": true}
		if ids, moved := r.State["ids"].(object); moved {
			value = object{"result": ids["a"]}
		}
	case "normalize":
		for i, spelling := range r.Values {
			r.Values[i] = strings.ToLower(spelling)
		}
		value = r.Values
	case "function":
		value = function(r)
	}
	return object{"value": value}
}

func size(args object) int {
	n, _ := args["size"].(json.Number).Int64()
	return int(n)
}

// compute sends the arguments back too, as many guests will.
func compute(r request, args object, text string) object {
	draw := func(name any) string {
		return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, r.Seed, name)))
	}
	switch r.Type {
	case "bare_token":
		args["result"] = draw("result")[:size(args)]
	case "bare_pool":
		ids := object{}
		if kept, some := args["ids"].(object); some {
			ids = kept
		}
		args["ids"] = ids
		for _, name := range args["names"].([]any) {
			if name, named := name.(string); named && ids[name] == nil {
				ids[name] = draw(name)[:8]
			}
		}
		for _, rule := range args["rule"].([]any) {
			if rule := rule.(object); rule["id"] == nil {
				rule["id"] = draw(rule["port"])[:4]
			}
		}
	case "bare_drawn":
		args["result"] = rand.Text()
	case "bare_lease":
		args["renewed"] = r.Expired
		args["until"] = time.UnixMilli(r.UnixMs).Add(time.Hour).UTC().Format(time.RFC3339)
	case "bare_request":
		args["text"] = text
	}
	return args
}

func function(r request) any {
	switch r.Name {
	case "echo":
		return r.Arguments.([]any)[0]
	case "garbage":
		for range 1024 {
			sink = make([]byte, 128<<10)
		}
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.Sys < 32<<20
	}
	start := time.Now()
	time.Sleep(time.Hour)
	_, err := os.ReadFile("/etc/passwd")
	return object{
		"slept":       time.Since(start).Round(time.Minute).String(),
		"now":         start.Unix(),
		"has_files":   err == nil,
		"environment": len(os.Environ()),
		"arguments":   os.Args,
		"random":      rand.Text(),
	}
}
