package tfwasm

import (
	"encoding/json"
	"strings"
)

// Type is a Terraform type in its JSON form.
type Type string

// The types that have no element type.
const (
	StringType  Type = `"string"`
	NumberType  Type = `"number"`
	BoolType    Type = `"bool"`
	DynamicType Type = `"dynamic"`
)

// ListOf returns the type list(element).
func ListOf(element Type) Type { return `["list",` + element + `]` }

// SetOf returns the type set(element).
func SetOf(element Type) Type { return `["set",` + element + `]` }

// MapOf returns the type map(element).
func MapOf(element Type) Type { return `["map",` + element + `]` }

// ObjectOf returns the type object({...}).
func ObjectOf(attributes map[string]Type) Type {
	if attributes == nil {
		attributes = map[string]Type{}
	}
	return `["object",` + Type(mustMarshal(attributes)) + `]`
}

// TupleOf returns the type tuple([...]).
func TupleOf(elements ...Type) Type {
	return `["tuple",` + Type(mustMarshal(append([]Type{}, elements...))) + `]`
}

// MarshalJSON returns the type as it is.
func (t Type) MarshalJSON() ([]byte, error) { return []byte(t), nil }

// MarshalJSON returns the resource's part of the schema document.
func (r Resource) MarshalJSON() ([]byte, error) {
	type fields Resource
	type seed struct {
		Attribute string `json:"attribute"`
		Verbatim  bool   `json:"verbatim,omitempty"`
	}
	var seal any
	if r.SealOnly {
		seal = "only"
	} else if r.Seal {
		seal = true
	}
	return json.Marshal(struct {
		fields
		Seal     any  `json:"seal,omitempty"`
		Seed     seed `json:"seed,omitzero"`
		Validate bool `json:"validate,omitempty"`
		Plan     bool `json:"plan,omitempty"`
	}{fields(r), seal, seed{r.Seed, r.VerbatimSeed}, r.Validate != nil, r.Plan != nil})
}

// MarshalJSON returns the import's part of the schema document.
func (i Import) MarshalJSON() ([]byte, error) {
	type fields Import
	return json.Marshal(struct {
		fields
		Adopt bool `json:"adopt,omitempty"`
	}{fields(i), i.Adopt != nil})
}

// MarshalJSON returns the attribute's part of the schema document.
func (a Attribute) MarshalJSON() ([]byte, error) {
	type fields Attribute
	var follows any
	if a.FollowsOnly != nil {
		follows = a.FollowsOnly
	} else if a.Follows {
		follows = true
	}
	return json.Marshal(struct {
		fields
		Normalize bool `json:"normalize,omitempty"`
		Follows   any  `json:"follows,omitempty"`
	}{fields(a), a.Normalize != nil, follows})
}

func (g *Guest) describe() string {
	if g.Name == "" {
		panic("tfwasm: the guest has no name; call tfwasm.Serve from init, since main never runs")
	}
	return mustMarshal(struct {
		Revision int `json:"revision"`
		*Guest
	}{3, g})
}

// The contract gives describe no way to fail, so a schema that is not JSON has to trap.
func mustMarshal(schema any) string {
	text, err := json.Marshal(schema)
	if err != nil {
		panic("tfwasm: the schema is not valid: " + err.Error())
	}
	return string(text)
}

// attribute follows names joined by dots through blocks and nested attributes.
func (r Resource) attribute(dotted string) (found Attribute) {
	attributes, blocks := r.Attributes, r.Blocks
	for name := range strings.SplitSeq(dotted, ".") {
		found = attributes[name]
		if found.Nested != nil {
			attributes, blocks = found.Nested.Attributes, nil
		} else {
			attributes, blocks = blocks[name].Attributes, blocks[name].Blocks
		}
	}
	return found
}
