package tfwasm

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"
)

// Context is what a hook has besides its arguments: the seed, the call's circumstances, and a way to
// warn. A test makes one with [NewContext].
type Context struct {
	seed        *seed
	applying    bool
	expired     bool
	prior       Object
	settings    Object
	streams     map[string]*Stream
	diagnostics []diagnostic
}

type seed struct {
	bytes  [32]byte
	timed  bool
	unixMS uint64
}

// Stream returns the stream of that name. Asking for a name again continues it.
//
// In a plan that has no seed yet, it draws from 32 zero bytes, and the host keeps only seedless
// results. In any other call without a seed, it ends the hook with an error.
func (c *Context) Stream(name string) *Stream {
	c.mustHaveSeed()
	if c.streams == nil {
		c.streams = map[string]*Stream{}
	}
	if c.streams[name] == nil {
		c.streams[name] = NewStream(c.seed.bytes, name)
	}
	return c.streams[name]
}

func (c *Context) mustHaveSeed() {
	if c == nil || c.seed == nil {
		panic(halt{fault("this call has no seed; validate and adopt never have one, a function only if it declares Seed, " +
			"and a test only if its context comes from tfwasm.NewContext(seed)")})
	}
}

// Time returns when a fresh seed was drawn. A derived seed has no time.
func (c *Context) Time() (time.Time, bool) {
	if c.seed == nil || !c.seed.timed {
		return time.Time{}, false
	}
	return time.UnixMilli(int64(c.seed.unixMS)).UTC(), true
}

// Applying is false while planning, when costly attributes can be left out.
func (c *Context) Applying() bool { return c.applying }

// Prior returns the stored arguments and results that an update starts from. It is nil on create,
// and outside Compute and Plan.
func (c *Context) Prior() Object { return c.prior }

// Expired reports whether this update is due to an expiry, or to a change in an argument that
// renews. [Context.Time] is then the time at which the host noticed it.
func (c *Context) Expired() bool { return c.expired }

// Settings returns the values of [Guest.Settings], with their defaults. Only Compute and Plan have
// them, and not in a function; elsewhere each is null.
func (c *Context) Settings() Object { return c.settings }

// Warn adds a warning. The path and the detail may be empty.
func (c *Context) Warn(path Path, summary, detail string) {
	c.diagnostics = append(c.diagnostics, diagnostic{true, Error{path, summary, detail}})
}

// Path leads to an attribute: a string is a name or a map key, and an int is an index. In a
// function it starts with a parameter's name.
type Path []any

// Error is an error with a path and a detail, both optional. Any other error has only a summary.
// To report several, use [errors.Join].
type Error struct {
	Path    Path
	Summary string
	Detail  string
}

// Errorf returns an error at that path.
func Errorf(path Path, format string, args ...any) error {
	return &Error{Path: path, Summary: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Summary }

// crash is the path by which the host tells a bug in the guest from a refused configuration.
const crash = "tfwasm:crash"

func fault(format string, args ...any) *Error {
	return &Error{Path{crash}, fmt.Sprintf(format, args...), "This is a fault in the guest. Report it to its author."}
}

type diagnostic struct {
	warning bool
	Error
}

func (c *Context) fail(err error) {
	// Only errors.Join puts its parts on lines of their own. Several %w make one sentence.
	if joined, ok := err.(interface{ Unwrap() []error }); ok && strings.Contains(err.Error(), "\n") {
		for _, each := range joined.Unwrap() {
			c.fail(each)
		}
		return
	}
	reported := Error{Summary: err.Error()}
	if inner, ok := errors.AsType[*Error](err); ok {
		reported.Path, reported.Detail = inner.Path, inner.Detail
	}
	c.diagnostics = append(c.diagnostics, diagnostic{false, reported})
}

// run turns a hook's error or panic into diagnostics, and reports whether it read an unknown.
func (c *Context) run(hook func() error) (readUnknown bool) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case halt:
			if readUnknown = cause.err == nil; !readUnknown {
				c.fail(cause.err)
			}
		default:
			err := fault("panic: %v", cause)
			err.Detail += "\n\n" + authorFrames(debug.Stack())
			c.fail(err)
		}
	}()
	if err := hook(); err != nil {
		c.fail(err)
	}
	return false
}

// authorFrames keeps the files and lines of a stack trace. Its argument words could be secrets.
func authorFrames(stack []byte) string {
	var frames []string
	for line := range strings.Lines(string(stack)) {
		place, isPlace := strings.CutPrefix(line, "\t")
		place, _, _ = strings.Cut(strings.TrimSpace(place), " +0x")
		isOurs := strings.HasPrefix(place, "runtime/") || strings.HasPrefix(place, "terraform.local/tfwasm@")
		if isPlace && !isOurs && strings.Contains(place, ".go:") {
			frames = append(frames, "at "+place)
		}
	}
	return strings.Join(frames, "\n")
}
