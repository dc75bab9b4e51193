package tfwasm

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func guestOf(r Resource) *Guest {
	return &Guest{Name: "g", Version: "1.0.0", Resources: map[string]Resource{"g_r": r}}
}

func extras(compute bool) Object {
	return Object{"compute": compute, "expired": false, "settings": nil}
}

func TestComputeRunsOnlyWhenTheHostSays(t *testing.T) {
	guest := guestOf(Resource{Compute: func(*Context, Object) (Object, error) { return Object{"result": "x"}, nil }})
	for compute, want := range map[bool]Object{true: {"result": "x"}, false: {}} {
		plan := &Plan{Known: true, Proposed: Object{"result": Unknown{}}, Replace: []Path{{"length"}}}
		got := guest.plan(managed, "g_r", &Context{}, plan, extras(compute))
		equal(t, got.value.object(), want)
		equal(t, got.replace, []Path{{"length"}})
	}
}

func TestComputeSeesThePriorStateTheSettingsAndAnExpiry(t *testing.T) {
	guest := guestOf(Resource{Compute: func(ctx *Context, _ Object) (Object, error) {
		return Object{"seen": []any{ctx.Prior().String("a"), ctx.Settings().String("realm"), ctx.Expired()}}, nil
	}})
	got := guest.plan(managed, "g_r", &Context{}, &Plan{Prior: Object{"a": "old"}},
		Object{"compute": true, "expired": true, "settings": Object{"realm": "home"}})
	equal(t, got.value.object().Sequence("seen"), []any{"old", "home", true})
	got = guest.plan(managed, "g_r", &Context{}, &Plan{}, extras(true))
	equal(t, got.value.object().Sequence("seen"), []any{"", "", false})
}

func TestThePlanHookCanWithdrawAReplacement(t *testing.T) {
	guest := guestOf(Resource{Plan: func(_ *Context, plan *Plan) (Object, error) {
		plan.Replace = nil
		return plan.Prior, nil
	}})
	got := guest.plan(managed, "g_r", &Context{}, &Plan{Prior: Object{"a": "b"}, Replace: []Path{{"a"}}}, extras(false))
	equal(t, got.replace, nil)
	equal(t, got.value.object(), Object{"a": "b"})
}

func TestReadingAnUnknownWaitsUntilApply(t *testing.T) {
	read := func(args Object) error { return errors.New(args.String("late")) }
	guest := guestOf(Resource{
		Validate: func(_ *Context, config Object) error { return read(config) },
		Compute:  func(_ *Context, args Object) (Object, error) { return nil, read(args) },
		Import:   &Import{Adopt: func(_ *Context, _, args Object) (Verdict, error) { return Fits(nil), read(args) }},
	})
	args := Object{"late": Unknown{}}
	equal(t, guest.validate(managed, "g_r", must(encode(args))).diagnostics, nil)
	equal(t, guest.plan(managed, "g_r", &Context{}, &Plan{Known: true, Proposed: args}, extras(true)).diagnostics, nil)
	equal(t, len(guest.plan(managed, "g_r", &Context{applying: true}, &Plan{Known: true, Proposed: args}, extras(true)).diagnostics), 1)
	verdict, _, failure := guest.adopt("g_r", nil, must(encode(args)))
	equal(t, verdict, Undecided())
	equal(t, failure, nil)
}

func TestErrorsKeepTheirPathsThroughWrappingAndJoining(t *testing.T) {
	guest := guestOf(Resource{Validate: func(ctx *Context, _ Object) error {
		ctx.Warn(nil, "careful", "")
		return errors.Join(errors.New("plain"), fmt.Errorf("outer: %w", &Error{Path{"rule", 1}, "inner", "why"}))
	}})
	equal(t, guest.validate(managed, "g_r", nil).diagnostics, []diagnostic{
		{true, Error{Summary: "careful"}},
		{false, Error{Summary: "plain"}},
		{false, Error{Path{"rule", 1}, "outer: inner", "why"}},
	})
}

func TestAPanicBecomesACrashWithItsPlace(t *testing.T) {
	guest := Guest{Functions: map[string]Function{"f": {Call: func(*Context, Object) (any, error) { panic("boom") }}}}
	got := guest.call("f", nil, nil)
	equal(t, got.diagnostics[0].Summary, "panic: boom")
	equal(t, got.diagnostics[0].Path, Path{"tfwasm:crash"})
	equal(t, strings.Contains(got.diagnostics[0].Detail, "calls_test.go:"), true)
}

func TestNormalizeIsFoundThroughBlocksAndNestedAttributes(t *testing.T) {
	lower := Attribute{Normalize: func(value any) (any, error) { return strings.ToLower(value.(string)), nil }}
	guest := guestOf(Resource{Blocks: Blocks{"rule": {Attributes: Attributes{
		"match": {Nested: &Nested{NestSet, Attributes{"protocol": lower}}},
	}}}})
	got := guest.normalize("g_r", "rule.match.protocol", must(encode([]string{"TCP", "udp"})))
	equal(t, got.value.sequence(), []any{"tcp", "udp"})
}

func TestAFunctionsErrorPointsAtItsArgument(t *testing.T) {
	for _, c := range []struct{ path, want Path }{
		{Path{"second", "key"}, Path{1}},
		{Path{"rest", 1}, Path{3}},
		{Path{"misspelt"}, nil},
	} {
		guest := Guest{Functions: map[string]Function{"f": {
			Parameters: []Parameter{{Name: "first"}, {Name: "second"}},
			Variadic:   &Parameter{Name: "rest"},
			Call:       func(*Context, Object) (any, error) { return nil, Errorf(c.path, "no") },
		}}}
		equal(t, guest.call("f", must(encode([]int{1, 2, 3, 4})), nil).diagnostics[0].Path, c.want)
	}
}

func TestTheSchemaDeclaresHooksAndKeepsZeroBounds(t *testing.T) {
	got := guestOf(Resource{
		Seed:     "seed",
		Validate: func(*Context, Object) error { return nil },
		Import:   &Import{Adopt: func(*Context, Object, Object) (Verdict, error) { return Undecided(), nil }},
		Attributes: Attributes{
			"n": {Type: NumberType, Min: 0, Max: Number("18446744073709551617"), Normalize: func(v any) (any, error) { return v, nil }},
			"t": {Type: TupleOf(BoolType, ObjectOf(nil))},
		},
	}).describe()
	equal(t, got, `{"revision":3,"name":"g","version":"1.0.0","resources":{"g_r":{"attributes":{`+
		`"n":{"type":"number","min":0,"max":18446744073709551617,"normalize":true},`+
		`"t":{"type":["tuple",["bool",["object",{}]]]}},`+
		`"import":{"adopt":true},"seed":{"attribute":"seed"},"validate":true}}}`)
}

func TestTheSchemaHasSettingsLimitsAndTheBoundsOfElements(t *testing.T) {
	guest := guestOf(Resource{Attributes: Attributes{"m": {Backfill: true, KeyedBy: "k"}, "t": {Expires: Update}}})
	guest.Settings = Attributes{"s": {Elements: &Attribute{Min: 0, Pattern: `^\w$`}}}
	guest.Limits = map[string]uint64{"fuel": 20_000_000_000}
	equal(t, guest.describe(), `{"revision":3,"name":"g","version":"1.0.0",`+
		`"resources":{"g_r":{"attributes":{"m":{"backfill":true,"keyed_by":"k"},"t":{"expires":"update"}}}},`+
		`"settings":{"s":{"elements":{"min":0,"pattern":"^\\w$"}}},"limits":{"fuel":20000000000}}`)
}

func TestTheSchemaHasTheKeysOfRevision3(t *testing.T) {
	for want, declared := range map[string]any{
		`{}`:                                   Attribute{},
		`{"follows":true}`:                     Attribute{Follows: true},
		`{"follows":["a","b"]}`:                Attribute{FollowsOnly: []string{"a", "b"}},
		`{"follows":["a"]}`:                    Attribute{Follows: true, FollowsOnly: []string{"a"}},
		`{"follows":[]}`:                       Attribute{FollowsOnly: []string{}},
		`{"on_change":"renew"}`:                Attribute{OnChange: Renew},
		`{"refuse_replace":"No.","seal":true}`: Resource{Seal: true, RefuseReplace: "No."},
		`{"seal":"only"}`:                      Resource{SealOnly: true},
		`{"plan":true}`:                        Resource{Plan: func(*Context, *Plan) (Object, error) { return nil, nil }},
	} {
		equal(t, mustMarshal(declared), want)
	}
}
