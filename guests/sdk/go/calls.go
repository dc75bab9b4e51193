package tfwasm

import "slices"

// Plan is the request that [Resource.Plan] answers.
type Plan struct {
	// Config is the configuration as written.
	Config Object
	// Prior is nil on create.
	Prior Object
	// Proposed is the configuration with defaults and kept results. What is left to compute is
	// unknown.
	Proposed Object
	// Known says whether Config and the settings are free of unknowns.
	Known bool
	// Seeded says whether there is a seed yet. Without one, the host keeps only seedless results.
	Seeded bool
	// Replace holds the changes that replace the resource. The hook may withdraw or add some.
	Replace []Path

	ctx     *Context
	compute func(*Context, Object) (Object, error)
	wanted  bool
}

// Compute does what happens without a Plan hook: it calls [Resource.Compute] if the host wants the
// results now, and otherwise returns an empty object.
func (p *Plan) Compute() (Object, error) {
	if !p.wanted {
		return Object{}, nil
	}
	if p.compute == nil {
		return nil, lacks("this type", "Compute")
	}
	return p.compute(p.ctx, p.Proposed)
}

// Verdict is the answer of [Import.Adopt]. Its zero value is [Undecided].
type Verdict struct {
	fits, breaks bool
	restated     Object
	rule         string
}

// Fits says that the result satisfies the arguments. Restated holds the computed attributes that
// change with them, and may be nil.
func Fits(restated Object) Verdict { return Verdict{fits: true, restated: restated} }

// Breaks names the rule that the result breaks. The rule should not quote the result.
func Breaks(rule string) Verdict { return Verdict{breaks: true, rule: rule} }

// Undecided says that an unknown argument leaves the question open.
func Undecided() Verdict { return Verdict{} }

// kind counts in the order of the contract's enum.
type kind uint8

const (
	managed kind = iota
	dataSource
	ephemeral
)

type answer struct {
	value       nodes
	replace     []Path
	diagnostics []diagnostic
}

func (g *Guest) resource(k kind, name string) Resource {
	return [...]map[string]Resource{g.Resources, g.DataSources, g.EphemeralResources}[k][name]
}

func lacks(owner, hook string) error {
	return fault("%s has no %s function", owner, hook)
}

// answer runs a hook and encodes its result. If the hook reads an unknown and may wait for it,
// the answer sets nothing.
func (c *Context) answer(mayWait bool, hook func() (any, error)) answer {
	var value nodes
	readUnknown := c.run(func() error {
		result, err := hook()
		if err == nil {
			value, err = encode(result)
		}
		return err
	})
	if readUnknown {
		value = nodes{{kind: mappingNode}}
		if !mayWait {
			c.fail(fault("the guest reads a result that it has yet to compute; check IsKnown first"))
		}
	}
	return answer{value: value, diagnostics: c.diagnostics}
}

func (g *Guest) validate(k kind, name string, config nodes) answer {
	ctx := &Context{}
	return ctx.answer(true, func() (any, error) {
		if validate := g.resource(k, name).Validate; validate != nil {
			return nil, validate(ctx, config.object())
		}
		return nil, nil
	})
}

func (g *Guest) plan(k kind, name string, ctx *Context, plan *Plan, extras Object) answer {
	resource := g.resource(k, name)
	plan.ctx, plan.compute, plan.wanted = ctx, resource.Compute, extras.Bool("compute")
	ctx.prior, ctx.settings, ctx.expired = plan.Prior, extras.Object("settings"), extras.Bool("expired")
	if plan.Seeded = ctx.seed != nil; !plan.Seeded {
		ctx.seed = &seed{}
	}
	// A hook that stops at an unknown must not have withdrawn a replacement on its way.
	replace := slices.Clone(plan.Replace)
	result := ctx.answer(!ctx.applying, func() (any, error) {
		if resource.Plan == nil {
			return plan.Compute()
		}
		value, err := resource.Plan(ctx, plan)
		replace = plan.Replace
		return value, err
	})
	result.replace = replace
	return result
}

func (g *Guest) importState(name, id string, s *seed) answer {
	ctx := &Context{seed: s}
	return ctx.answer(false, func() (any, error) {
		offer := g.Resources[name].Import
		if offer == nil || offer.State == nil {
			return nil, lacks(name, "Import.State")
		}
		return offer.State(ctx, id)
	})
}

// adopt returns a verdict with its restated attributes, or else the diagnostics of a failure.
func (g *Guest) adopt(name string, prior, proposed nodes) (verdict Verdict, restated nodes, failure []diagnostic) {
	ctx := &Context{}
	ctx.run(func() (err error) {
		offer := g.Resources[name].Import
		if offer == nil || offer.Adopt == nil {
			return lacks(name, "Import.Adopt")
		}
		verdict, err = offer.Adopt(ctx, prior.object(), proposed.object())
		if err == nil && verdict.restated != nil {
			restated, err = encode(verdict.restated)
		}
		return err
	})
	if slices.ContainsFunc(ctx.diagnostics, func(d diagnostic) bool { return !d.warning }) {
		failure = ctx.diagnostics
	}
	return verdict, restated, failure
}

func (g *Guest) upgrade(name string, old StoredState, s *seed) answer {
	ctx := &Context{seed: s}
	return ctx.answer(false, func() (any, error) {
		upgrade := g.Resources[name].Upgrade
		if upgrade == nil {
			return nil, lacks(name, "Upgrade")
		}
		return upgrade(ctx, old)
	})
}

func (g *Guest) normalize(name, attribute string, values nodes) answer {
	return new(Context).answer(false, func() (_ any, err error) {
		normalize := g.Resources[name].attribute(attribute).Normalize
		if normalize == nil {
			return nil, lacks(name+"."+attribute, "Normalize")
		}
		forms := values.sequence()
		for i, value := range forms {
			if forms[i], err = normalize(value); err != nil {
				return nil, err
			}
		}
		return forms, nil
	})
}

func (g *Guest) call(name string, arguments nodes, s *seed) answer {
	function, ctx := g.Functions[name], &Context{seed: s}
	result := ctx.answer(false, func() (any, error) {
		if function.Call == nil {
			return nil, lacks(name, "Call")
		}
		values, args := arguments.sequence(), Object{}
		for i, parameter := range function.Parameters {
			args[parameter.Name] = values[i]
		}
		if function.Variadic != nil {
			args[function.Variadic.Name] = values[len(function.Parameters):]
		}
		return function.Call(ctx, args)
	})
	for i := range result.diagnostics {
		result.diagnostics[i].Path = function.position(result.diagnostics[i].Path)
	}
	return result
}

// position turns a path that starts with a parameter's name into the argument's index.
func (f Function) position(path Path) Path {
	if len(path) == 0 || path[0] == crash {
		return path
	}
	if i := slices.IndexFunc(f.Parameters, func(p Parameter) bool { return path[0] == p.Name }); i >= 0 {
		return Path{i}
	}
	if f.Variadic == nil || path[0] != f.Variadic.Name {
		return nil
	}
	offset := 0
	if len(path) > 1 {
		offset, _ = path[1].(int)
	}
	return Path{len(f.Parameters) + offset}
}
