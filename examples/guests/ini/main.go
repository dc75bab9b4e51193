// Runs main.lua as a plain guest. The script gets the request as a table, and returns the answer.
package main

import (
	_ "embed"
	"encoding/json"
	"log"
	"os"

	lua "github.com/yuin/gopher-lua"
)

// A guest has no files, so the script is part of the program.
//
//go:embed main.lua
var script string

func main() {
	log.SetFlags(0)
	var request any
	check(json.NewDecoder(os.Stdin).Decode(&request))

	state := lua.NewState()
	state.SetGlobal("request", toLua(state, request))
	check(state.DoString(script))
	check(json.NewEncoder(os.Stdout).Encode(fromLua(state.Get(-1))))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func toLua(state *lua.LState, value any) lua.LValue {
	switch value := value.(type) {
	case bool:
		return lua.LBool(value)
	case float64:
		return lua.LNumber(value)
	case string:
		return lua.LString(value)
	case []any:
		table := state.NewTable()
		for index, item := range value {
			table.RawSetInt(index+1, toLua(state, item))
		}
		return table
	case map[string]any:
		table := state.NewTable()
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
		return table
	}
	return lua.LNil
}

// Lua cannot tell an empty list from an empty object. Here it is an object.
func fromLua(value lua.LValue) any {
	table, isTable := value.(*lua.LTable)
	if !isTable {
		return value
	}
	if table.Len() > 0 {
		list := make([]any, table.Len())
		for index := range list {
			list[index] = fromLua(table.RawGetInt(index + 1))
		}
		return list
	}
	object := map[string]any{}
	table.ForEach(func(key, item lua.LValue) { object[key.String()] = fromLua(item) })
	return object
}
