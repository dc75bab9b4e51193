// Package tfwasm is the Go SDK for tfwasm guests.
//
// A guest is a main package that passes a [Guest] to [Serve] from an init function. Every call
// runs in a fresh instance, so no variable keeps its value from one call to the next. An error or
// a panic in a hook becomes a diagnostic.
package tfwasm

// Guest is everything that one component offers. The maps are keyed by type or function name.
type Guest struct {
	Name               string              `json:"name"`
	Version            string              `json:"version"`
	Description        string              `json:"description,omitempty"`
	Resources          map[string]Resource `json:"resources,omitempty"`
	DataSources        map[string]Resource `json:"data_sources,omitempty"`
	EphemeralResources map[string]Resource `json:"ephemeral_resources,omitempty"`
	Functions          map[string]Function `json:"functions,omitempty"`
	// Settings are the guest's arguments of the provider block, for [Context.Settings].
	Settings Attributes `json:"settings,omitempty"`
	// Limits asks for more than the sandbox's defaults, as in {"fuel": 20_000_000_000}.
	Limits map[string]uint64 `json:"limits,omitempty"`
}

var served Guest

// Serve makes guest the one that the host calls. Call it from init, since main never runs.
func Serve(guest Guest) {
	served = guest
}

// Resource is a managed resource, a data source or an ephemeral resource.
type Resource struct {
	Description string `json:"description,omitempty"`
	// Deprecated is the message for those who still use the type.
	Deprecated string `json:"deprecated,omitempty"`
	// Example is HCL for the reference page.
	Example    string     `json:"example,omitempty"`
	Attributes Attributes `json:"attributes,omitempty"`
	Blocks     Blocks     `json:"blocks,omitempty"`
	// Seed names the string argument from which the host derives the seed.
	Seed string `json:"-"`
	// VerbatimSeed says that the guest seeds a generator of its own from that argument's text.
	VerbatimSeed bool `json:"-"`
	// Keepers names a map of strings whose entries replace the resource and enter the seed.
	Keepers string `json:"keepers,omitempty"`
	// Secret says that the results are secrets.
	Secret bool `json:"secret,omitempty"`
	// Version is the schema version. Older states go to Upgrade.
	Version uint32 `json:"version,omitempty"`
	// MovesFrom lists the types that a moved block may bring here, through Upgrade.
	MovesFrom []string `json:"moves_from,omitempty"`
	// Seal makes the host serve P_sealed_x beside P_x, with the sensitive results encrypted in the state.
	Seal bool `json:"-"`
	// SealOnly seals the type itself, so that there is no clear one.
	SealOnly bool `json:"-"`
	// RefuseReplace makes a replace by -replace or replace_triggered_by fail, with this message as
	// the way out.
	RefuseReplace string `json:"refuse_replace,omitempty"`

	// Compute returns the computed attributes, given the arguments with their defaults.
	Compute func(ctx *Context, args Object) (Object, error) `json:"-"`
	// Validate checks rules that span attributes. It also runs on destroy, so it should refuse
	// only what could never have been created. Reading an unknown ends it without an error.
	Validate func(ctx *Context, config Object) error `json:"-"`
	// Plan takes over from Compute where a resource needs to see unknowns, or a say in whether it
	// is replaced. It returns the attributes to lay over the proposed state.
	Plan func(ctx *Context, plan *Plan) (Object, error) `json:"-"`
	// Import offers import, for a managed resource.
	Import *Import `json:"import,omitempty"`
	// Upgrade returns a stored state in today's schema, with null for what it cannot know.
	Upgrade func(ctx *Context, old StoredState) (Object, error) `json:"-"`
}

// Import describes how a resource is imported.
type Import struct {
	// Description explains the id, and Examples holds valid ones.
	Description string   `json:"description,omitempty"`
	Examples    []string `json:"examples,omitempty"`
	// State returns the attributes that an id stands for.
	State func(ctx *Context, id string) (Object, error) `json:"-"`
	// Adopt judges an imported result against the first configuration that differs from it.
	// Proposed has the configured arguments and the prior results. Reading an unknown ends it
	// with [Undecided].
	Adopt func(ctx *Context, prior, proposed Object) (Verdict, error) `json:"-"`
}

// StoredState is a state of an older schema version, or of another type.
type StoredState struct {
	TypeName   string
	Version    uint32
	Attributes Object
}

// Attributes maps names to attributes.
type Attributes map[string]Attribute

// Attribute is an argument or a result. Its fields are the keys of the contract's schema document.
type Attribute struct {
	// Exactly one of Type and Nested is set.
	Type        Type    `json:"type,omitempty"`
	Nested      *Nested `json:"nested,omitempty"`
	Description string  `json:"description,omitempty"`
	Deprecated  string  `json:"deprecated,omitempty"`

	Required  bool `json:"required,omitempty"`
	Optional  bool `json:"optional,omitempty"`
	Computed  bool `json:"computed,omitempty"`
	Sensitive bool `json:"sensitive,omitempty"`
	WriteOnly bool `json:"write_only,omitempty"`
	// Default implies Optional and Computed.
	Default  any      `json:"default,omitempty"`
	OnChange OnChange `json:"on_change,omitempty"`
	// EmptyIsNull makes "" mean the same as null.
	EmptyIsNull bool `json:"empty_is_null,omitempty"`
	// AliasOf makes this another name for that top-level argument.
	AliasOf string `json:"alias_of,omitempty"`
	// Normalize maps a string, bool or [Number] to a canonical form. A new spelling with the same
	// form as the prior one changes nothing.
	Normalize func(value any) (any, error) `json:"-"`

	Whole     bool  `json:"whole,omitempty"`
	Min       any   `json:"min,omitempty"`
	Max       any   `json:"max,omitempty"`
	MinLength int   `json:"min_length,omitempty"`
	MaxLength int   `json:"max_length,omitempty"`
	OneOf     []any `json:"one_of,omitempty"`
	// Pattern is a regular expression that a string must match somewhere, so anchor it.
	Pattern string `json:"pattern,omitempty"`
	// Elements bounds each element of a list, a set or a map, with the fields from Whole to here.
	// A null element passes.
	Elements *Attribute `json:"elements,omitempty"`
	// Limit is the largest number or length that a create or a change may ask for.
	Limit any `json:"limit,omitempty"`
	// Examples are valid values, from which tfwasm test builds configurations.
	Examples []any `json:"examples,omitempty"`

	// Follows makes an update compute this result again, from the stored seed.
	Follows bool `json:"-"`
	// FollowsOnly is Follows for a change to one of these arguments, or an expiry. An unknown in any
	// other argument leaves this result known.
	FollowsOnly []string `json:"-"`
	// Seedless says that this result does not depend on the seed.
	Seedless bool `json:"seedless,omitempty"`
	// Costly leaves this result unknown until apply.
	Costly bool `json:"costly,omitempty"`
	// Backfill is for a result that was added with no new schema version: a state in which it is
	// null goes to Upgrade.
	Backfill bool `json:"backfill,omitempty"`
	// Expires makes this result the moment, in RFC 3339, after which the resource is replaced or
	// updated. Null is never.
	Expires OnChange `json:"expires,omitempty"`
	// KeyedBy names the map or set argument whose keys this map has. An update keeps each element
	// whose input is the same.
	KeyedBy string `json:"keyed_by,omitempty"`
}

// Nested holds the attributes of a nested attribute.
type Nested struct {
	Nesting    Nesting    `json:"nesting"`
	Attributes Attributes `json:"attributes"`
}

// Blocks maps names to nested blocks.
type Blocks map[string]Block

// Block is a nested block.
type Block struct {
	Nesting     Nesting    `json:"nesting"`
	Attributes  Attributes `json:"attributes,omitempty"`
	Blocks      Blocks     `json:"blocks,omitempty"`
	MinItems    int        `json:"min_items,omitempty"`
	MaxItems    int        `json:"max_items,omitempty"`
	OnChange    OnChange   `json:"on_change,omitempty"`
	Description string     `json:"description,omitempty"`
	Deprecated  string     `json:"deprecated,omitempty"`
}

// Nesting says how many objects a nested attribute or block holds, and in what collection.
type Nesting string

// The nesting modes. NestGroup is for blocks only.
const (
	NestSingle Nesting = "single"
	NestList   Nesting = "list"
	NestSet    Nesting = "set"
	NestMap    Nesting = "map"
	NestGroup  Nesting = "group"
)

// OnChange says what a change to an argument does, or an expiry.
type OnChange string

// At the top level the default is Replace. A nested attribute inherits its parent's.
const (
	Replace OnChange = "replace"
	Update  OnChange = "update"
	// Renew updates as an expiry does. It is for a top-level argument, and needs a result that
	// expires by Update.
	Renew OnChange = "renew"
)

// Function is a provider function.
type Function struct {
	Summary     string      `json:"summary,omitempty"`
	Description string      `json:"description,omitempty"`
	Deprecated  string      `json:"deprecated,omitempty"`
	Example     string      `json:"example,omitempty"`
	Parameters  []Parameter `json:"parameters,omitempty"`
	Variadic    *Parameter  `json:"variadic,omitempty"`
	Returns     Type        `json:"returns,omitempty"`
	// Seed gives Call the seed that a type derives from one of the arguments.
	Seed *FunctionSeed `json:"seed,omitempty"`
	// DataSource makes the function a view of a data source, in place of Call.
	DataSource *View `json:"data_source,omitempty"`
	// Call gets the arguments by parameter name, and the variadic ones as one sequence.
	Call func(ctx *Context, args Object) (any, error) `json:"-"`
}

// Parameter is a function's parameter.
type Parameter struct {
	Name        string `json:"name"`
	Type        Type   `json:"type"`
	Description string `json:"description,omitempty"`
	Nullable    bool   `json:"nullable,omitempty"`
	Examples    []any  `json:"examples,omitempty"`
}

// FunctionSeed names a string parameter, and the type whose seed is derived from it.
type FunctionSeed struct {
	Parameter string `json:"parameter"`
	TypeName  string `json:"type"`
}

// View names a data source, and the attribute of it that a function returns.
type View struct {
	Name   string `json:"name"`
	Result string `json:"result"`
}
