// The conformance guest, as ../README.md describes it.
package main

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"unicode/utf8"

	tf "terraform.local/tfwasm"
)

func replay(_ *tf.Context, args tf.Object) (any, error) {
	seed, err := hex.DecodeString(args.String("seed"))
	if err != nil || len(seed) != 32 {
		return nil, tf.Errorf(tf.Path{"seed"}, "seed must be 64 hex digits")
	}
	stream := tf.NewStream([32]byte(seed), args.String("stream"))
	var bytes, below, integer []any
	for _, number := range args.Numbers("lengths") {
		length, ok := number.Uint64()
		if !ok || length > 1000 {
			return nil, tf.Errorf(tf.Path{"lengths"}, "a length must be from 0 to 1000")
		}
		bytes = append(bytes, hex.EncodeToString(stream.Bytes(int(length))))
	}
	for _, number := range args.Numbers("bounds") {
		bound, ok := number.Uint64()
		if !ok {
			return nil, tf.Errorf(tf.Path{"bounds"}, "a bound must be a whole number")
		}
		below = append(below, stream.Below(bound))
	}
	for _, element := range args.Sequence("ranges") {
		pair, _ := element.([]any)
		if len(pair) != 2 {
			return nil, tf.Errorf(tf.Path{"ranges"}, "a range must have two numbers")
		}
		ends := tf.Object{"min": pair[0], "max": pair[1]}
		integer = append(integer, stream.Integer(int64(ends.Int("min")), int64(ends.Int("max"))))
	}
	shuffle := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	tf.Shuffle(stream, shuffle)
	return tf.Object{"bytes": bytes, "below": below, "integer": integer, "shuffle": shuffle}, nil
}

var numbers = tf.ListOf(tf.NumberType)

var functions = map[string]tf.Function{
	"replay": {
		Parameters: []tf.Parameter{
			{Name: "seed", Type: tf.StringType, Examples: []any{strings.Repeat("00", 32)}},
			{Name: "stream", Type: tf.StringType},
			{Name: "lengths", Type: numbers},
			{Name: "bounds", Type: numbers},
			{Name: "ranges", Type: tf.ListOf(numbers)},
		},
		Returns: tf.ObjectOf(map[string]tf.Type{
			"bytes": tf.ListOf(tf.StringType), "below": numbers, "integer": numbers, "shuffle": numbers,
		}),
		Call: replay,
	},
	"echo": {
		Parameters: []tf.Parameter{{Name: "value", Type: tf.DynamicType, Nullable: true}},
		Returns:    tf.DynamicType,
		Call:       func(_ *tf.Context, args tf.Object) (any, error) { return args["value"], nil },
	},
	"join": {
		Parameters: []tf.Parameter{{Name: "separator", Type: tf.StringType}},
		Variadic:   &tf.Parameter{Name: "parts", Type: tf.StringType},
		Returns:    tf.StringType,
		Call: func(_ *tf.Context, args tf.Object) (any, error) {
			return strings.Join(args.Strings("parts"), args.String("separator")), nil
		},
	},
	"has_token": {
		Parameters: []tf.Parameter{{Name: "seed", Type: tf.StringType}},
		Returns:    tf.BoolType,
		DataSource: &tf.View{Name: "conformance_native", Result: "has_token"},
	},
	"crash": {
		Parameters: []tf.Parameter{{Name: "text", Type: tf.StringType}},
		Returns:    tf.StringType,
		Call: func(_ *tf.Context, args tf.Object) (any, error) {
			if args.String("text") == "now" {
				panic("boom")
			}
			return args["text"], nil
		},
	},
}

var ephemeralWord = tf.Resource{
	Seed: "seed",
	Attributes: tf.Attributes{
		"length": {Type: tf.NumberType, Default: 4, Whole: true, Min: 1, Max: 32},
		"prefix": {Type: tf.StringType, Optional: true},
		"seed":   {Type: tf.StringType, Optional: true},
		"result": {Type: tf.StringType, Computed: true},
	},
	Compute: func(ctx *tf.Context, args tf.Object) (tf.Object, error) {
		result := []byte(args.String("prefix"))
		for range args.Int("length") {
			result = append(result, tf.Choice(ctx.Stream("result"), []byte("abcdefghijklmnopqrstuvwxyz")))
		}
		return tf.Object{"result": string(result)}, nil
	},
}

func lowerASCII(value any) (any, error) {
	text := []byte(value.(string))
	for i, c := range text {
		if 'A' <= c && c <= 'Z' {
			text[i] += 'a' - 'A'
		}
	}
	return string(text), nil
}

func managedWord() tf.Resource {
	word := ephemeralWord
	word.Version, word.Keepers = 1, "keepers"
	word.Attributes = maps.Clone(word.Attributes)
	word.Attributes["keepers"] = tf.Attribute{Type: tf.MapOf(tf.StringType), Optional: true}
	word.Attributes["prefix"] = tf.Attribute{Type: tf.StringType, Optional: true, Normalize: lowerASCII}
	word.Validate = func(ctx *tf.Context, config tf.Object) error {
		switch config.String("prefix") {
		case "root":
			return tf.Errorf(tf.Path{"prefix"}, "prefix is reserved")
		case "old":
			ctx.Warn(tf.Path{"prefix"}, "prefix is dated", "")
		}
		return nil
	}
	word.Import = &tf.Import{
		Examples: []string{"wxyz"},
		State: func(_ *tf.Context, id string) (tf.Object, error) {
			if id == "?" {
				return nil, errors.New("not a word")
			}
			return tf.Object{"result": id}, nil
		},
		Adopt: func(_ *tf.Context, prior, proposed tf.Object) (tf.Verdict, error) {
			wanted := utf8.RuneCountInString(proposed.String("prefix")) + proposed.Int("length")
			if utf8.RuneCountInString(prior.String("result")) != wanted {
				return tf.Breaks("it has another length"), nil
			}
			return tf.Fits(nil), nil
		},
	}
	word.Upgrade = func(_ *tf.Context, old tf.StoredState) (tf.Object, error) {
		old.Attributes["result"] = old.Attributes["word"]
		return old.Attributes, nil
	}
	return word
}

var shapes = tf.Resource{
	Attributes: tf.Attributes{
		"amount":   {Type: tf.NumberType, Optional: true, OnChange: tf.Update},
		"anything": {Type: tf.DynamicType, Optional: true, OnChange: tf.Update},
		"owner": {Optional: true, OnChange: tf.Update, Nested: &tf.Nested{
			Nesting: tf.NestSingle,
			Attributes: tf.Attributes{
				"name": {Type: tf.StringType, Required: true},
				"tags": {Type: tf.MapOf(tf.StringType), Optional: true},
			},
		}},
		"copy": {Type: tf.DynamicType, Computed: true, Follows: true, Seedless: true},
	},
	Blocks: tf.Blocks{"rule": {
		Nesting:    tf.NestList,
		OnChange:   tf.Update,
		Attributes: tf.Attributes{"port": {Type: tf.NumberType, Required: true}},
	}},
	Compute: func(_ *tf.Context, args tf.Object) (tf.Object, error) {
		for i, rule := range args.Objects("rule") {
			if rule.Number("port") == "0" {
				return nil, tf.Errorf(tf.Path{"rule", i, "port"}, "port 0 is reserved")
			}
		}
		delete(args, "copy")
		return tf.Object{"copy": args}, nil
	},
}

var lease = tf.Resource{
	Attributes: tf.Attributes{
		"holders": {
			Type: tf.MapOf(tf.NumberType), Required: true, OnChange: tf.Update,
			Elements: &tf.Attribute{Whole: true, Min: 1, Max: 9}, Examples: []any{tf.Object{"a": 1}},
		},
		"labels": {Type: tf.MapOf(tf.StringType), Computed: true, KeyedBy: "holders", Seedless: true},
		"term":   {Type: tf.NumberType, Computed: true, Follows: true, Seedless: true},
		"until":  {Type: tf.StringType, Computed: true, Expires: tf.Update, Seedless: true},
	},
	Compute: func(ctx *tf.Context, args tf.Object) (tf.Object, error) {
		prior, labels := ctx.Prior(), tf.Object{}
		for key, number := range args.Object("holders") {
			switch {
			case number == nil:
				return nil, errors.New("a holder needs a number")
			case !ctx.Expired() && prior.Object("holders")[key] == number:
				labels[key] = prior.Object("labels")[key]
			default:
				labels[key] = fmt.Sprintf("%s/%s/%s", ctx.Settings().String("realm"), key, number)
			}
		}
		term := prior.Int("term")
		if prior == nil || ctx.Expired() {
			term++
		}
		return tf.Object{"labels": labels, "term": term, "until": fmt.Sprint(2029+term, "-01-01T00:00:00Z")}, nil
	},
}

var ticket = tf.Resource{
	Attributes: tf.Attributes{
		"holder": {Type: tf.StringType, Optional: true, OnChange: tf.Update},
		"stamp":  {Type: tf.StringType, Computed: true, Costly: true, Seedless: true},
	},
	Compute: func(ctx *tf.Context, _ tf.Object) (tf.Object, error) {
		if !ctx.Applying() {
			return nil, errors.New("computed in a plan")
		}
		return tf.Object{"stamp": "applied"}, nil
	},
	Plan: func(_ *tf.Context, plan *tf.Plan) (tf.Object, error) {
		if plan.Prior != nil {
			plan.Replace = append(plan.Replace, tf.Path{"holder"})
		}
		return plan.Compute()
	},
}

var counter = tf.Resource{
	RefuseReplace: "Change triggers instead.",
	Attributes: tf.Attributes{
		"triggers":   {Type: tf.MapOf(tf.StringType), Optional: true, OnChange: tf.Renew},
		"note":       {Type: tf.StringType, Optional: true, OnChange: tf.Update},
		"generation": {Type: tf.NumberType, Computed: true, FollowsOnly: []string{"triggers"}, Seedless: true},
		"until":      {Type: tf.StringType, Computed: true, Expires: tf.Update, Seedless: true},
	},
	Compute: func(ctx *tf.Context, _ tf.Object) (tf.Object, error) {
		generation := ctx.Prior().Int("generation")
		if ctx.Prior() == nil || ctx.Expired() {
			generation++
		}
		return tf.Object{"generation": generation, "until": nil}, nil
	},
}

var secret = tf.Resource{
	Secret:     true,
	Seal:       true,
	Attributes: tf.Attributes{"value": {Type: tf.StringType, Computed: true, Sensitive: true}},
	Compute: func(ctx *tf.Context, _ tf.Object) (tf.Object, error) {
		return tf.Object{"value": hex.EncodeToString(ctx.Stream("value").Bytes(16))}, nil
	},
}

var native = tf.Resource{
	Seed: "seed",
	Attributes: tf.Attributes{
		"seed":      {Type: tf.StringType, Required: true},
		"result":    {Type: tf.StringType, Computed: true},
		"has_token": {Type: tf.BoolType, Computed: true, Seedless: true},
	},
	Compute: func(ctx *tf.Context, _ tf.Object) (tf.Object, error) {
		return tf.Object{"result": fmt.Sprint(rand.Uint64()), "has_token": !ctx.Settings().IsNull("token")}, nil
	},
}

var drawn = tf.Resource{
	Attributes: tf.Attributes{
		"round":  {Type: tf.NumberType, Required: true, OnChange: tf.Update},
		"result": {Type: tf.StringType, Computed: true, Follows: true},
	},
	Compute: func(*tf.Context, tf.Object) (tf.Object, error) {
		return tf.Object{"result": fmt.Sprint(rand.Uint64())}, nil
	},
}

func init() {
	tf.Serve(tf.Guest{
		Name:    "conformance",
		Version: "0.1.0",
		Settings: tf.Attributes{
			"realm": {Type: tf.StringType, Default: "home", Pattern: `^[a-z]+$`},
			"token": {Type: tf.StringType, Optional: true, Sensitive: true},
		},
		Limits: map[string]uint64{"fuel": 15_000_000_000},
		Resources: map[string]tf.Resource{
			"conformance_word":    managedWord(),
			"conformance_shapes":  shapes,
			"conformance_lease":   lease,
			"conformance_ticket":  ticket,
			"conformance_counter": counter,
			"conformance_drawn":   drawn,
			"conformance_secret":  secret,
			"conformance_key":     {Secret: true, SealOnly: true, Attributes: secret.Attributes, Compute: secret.Compute},
		},
		DataSources:        map[string]tf.Resource{"conformance_native": native},
		EphemeralResources: map[string]tf.Resource{"conformance_word": ephemeralWord},
		Functions:          functions,
	})
}

func main() {}
