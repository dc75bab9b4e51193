package tfwasm

import "time"

// NewContext is for unit tests: the context of applying a create with that seed. Give the hook its
// values as the host would, so a number as Number("8") and a list as []any; see [Object].
func NewContext(bytes [32]byte) *Context {
	return &Context{seed: &seed{bytes: bytes}, applying: true}
}

// WithTime is for a context from [NewContext]: its seed was drawn at that time.
func (c *Context) WithTime(drawn time.Time) *Context {
	c.mustHaveSeed()
	c.seed.timed, c.seed.unixMS = true, uint64(drawn.UnixMilli())
	return c
}

// WithPrior is for unit tests: the call updates that state.
func (c *Context) WithPrior(prior Object) *Context {
	c.prior = prior
	return c
}

// WithSettings is for unit tests: the provider block has these settings.
func (c *Context) WithSettings(settings Object) *Context {
	c.settings = settings
	return c
}

// WithExpiry is for unit tests: the update is due to an expiry.
func (c *Context) WithExpiry() *Context {
	c.expired = true
	return c
}

// Planning is for unit tests: the call is part of a plan.
func (c *Context) Planning() *Context {
	c.applying = false
	return c
}

// Warnings returns what [Context.Warn] has added so far.
func (c *Context) Warnings() []Error {
	var warnings []Error
	for _, d := range c.diagnostics {
		if d.warning {
			warnings = append(warnings, d.Error)
		}
	}
	return warnings
}
