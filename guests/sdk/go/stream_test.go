package tfwasm

import (
	"encoding/hex"
	"encoding/json"
	"os"
	"strconv"
	"testing"
)

func TestTheGeneratorReplaysTheSharedVectors(t *testing.T) {
	var file struct {
		Vectors []struct {
			Seed, Stream   string
			Bytes          []string
			Below, Integer [][]string
			Shuffle        []int
		}
	}
	if err := json.Unmarshal(must(os.ReadFile("../vectors.json")), &file); err != nil || len(file.Vectors) == 0 {
		t.Fatal("no vectors:", err)
	}
	for _, vector := range file.Vectors {
		stream := NewStream([32]byte(must(hex.DecodeString(vector.Seed))), vector.Stream)
		for _, want := range vector.Bytes {
			equal(t, hex.EncodeToString(stream.Bytes(len(want)/2)), want)
		}
		for _, row := range vector.Below {
			equal(t, strconv.FormatUint(stream.Below(must(strconv.ParseUint(row[0], 10, 64))), 10), row[1])
		}
		for _, row := range vector.Integer {
			low, high := must(strconv.ParseInt(row[0], 10, 64)), must(strconv.ParseInt(row[1], 10, 64))
			equal(t, strconv.FormatInt(stream.Integer(low, high), 10), row[2])
		}
		items := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
		Shuffle(stream, items)
		equal(t, items, vector.Shuffle)
	}
}

func TestAskingForAStreamAgainContinuesIt(t *testing.T) {
	ctx := &Context{seed: &seed{bytes: [32]byte{7}}}
	first := ctx.Stream("a").Bytes(20)
	ctx.Stream("b").Bytes(5)
	equal(t, append(first, ctx.Stream("a").Bytes(20)...), NewStream([32]byte{7}, "a").Bytes(40))
}

func TestOnlyAPlanMayDrawWithoutASeed(t *testing.T) {
	draw := func(ctx *Context, _ Object) (Object, error) { return Object{"n": ctx.Stream("n").Below(9)}, nil }
	guest := guestOf(Resource{Compute: draw})
	guest.Functions = map[string]Function{"f": {Call: func(ctx *Context, args Object) (any, error) { return draw(ctx, args) }}}
	equal(t, guest.plan(managed, "g_r", &Context{}, &Plan{Known: true, Proposed: Object{"n": Unknown{}}}, extras(true)).diagnostics, nil)
	equal(t, len(guest.call("f", nil, nil).diagnostics), 1)
}
