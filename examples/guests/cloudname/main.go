// The cloudname guest makes a name that a cloud service accepts, with a random suffix.
package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform.local/tfwasm"
)

// rules are what a service asks beyond lowercase letters and digits, which all of them accept.
type rules struct {
	maxLength int
	separator string
	// refused matches what the service reserves or forbids, and why explains it.
	refused, why string
}

var services = map[string]rules{
	"aws_lb":                {32, "-", `^internal-`, "may not start with internal-"},
	"aws_s3_bucket":         {63, "-", `^(sthree|amzn-s3-demo)-`, "may not start with sthree- or amzn-s3-demo-"},
	"azure_key_vault":       {24, "-", `^[0-9]`, "must start with a letter"},
	"azure_storage_account": {24, "", "", ""},
	"gcp_project":           {30, "-", `^[0-9]|google|ssl`, "must start with a letter, and may not hold google or ssl"},
}

// Without i, l, o, 0 and 1, a suffix is easy to read out and spells nothing that a service refuses.
const alphabet = "abcdefghjkmnpqrstuvwxyz23456789"

var name = tfwasm.Resource{
	Description: "A name within a cloud service's naming rules, which ends in a random suffix.",
	Seed:        "seed",
	Keepers:     "keepers",
	Attributes: tfwasm.Attributes{
		"service": {
			Type: tfwasm.StringType, Required: true, OneOf: serviceNames(),
			Description: "Whose rules to follow.",
		},
		"label": {
			Type: tfwasm.StringType, Required: true, Examples: []any{"Billing API (prod)"},
			Description: "Any text. Its ASCII letters and digits start the name, as far as they fit.",
		},
		"suffix_length": {
			Type: tfwasm.NumberType, Default: 6, Whole: true, Min: 4, Max: 12,
			Description: "How many random characters end the name.",
		},
		"seed":    {Type: tfwasm.StringType, Optional: true, Description: "Equal seeds give equal suffixes."},
		"keepers": {Type: tfwasm.MapOf(tfwasm.StringType), Optional: true, Description: "A change here draws a new suffix."},
		"result":  {Type: tfwasm.StringType, Computed: true, Description: "The name."},
	},
	Compute: compute,
}

func compute(ctx *tfwasm.Context, args tfwasm.Object) (tfwasm.Object, error) {
	service, label := args.String("service"), tfwasm.Path{"label"}
	rules := services[service]
	suffix := make([]byte, args.Int("suffix_length"))
	for i := range suffix {
		suffix[i] = tfwasm.Choice(ctx.Stream("suffix"), []byte(alphabet))
	}

	word := regexp.MustCompile(`[A-Za-z0-9]+`)
	if !word.MatchString(args.String("label")) {
		return nil, tfwasm.Errorf(label, "label needs an ASCII letter or digit")
	}
	text, source := args.String("label"), "label"
	if organization := ctx.Settings().String("organization"); organization != "" {
		text, source = organization+" "+text, "label or the provider's organization"
	}
	stem := strings.ToLower(strings.Join(word.FindAllString(text, -1), rules.separator))
	if room := rules.maxLength - len(rules.separator) - len(suffix); len(stem) > room {
		stem = strings.TrimRight(stem[:room], rules.separator)
		ctx.Warn(label, "label is cut short to fit "+service, "Use a shorter label or suffix to keep all of it.")
	}
	stem += rules.separator
	if rules.refused != "" && regexp.MustCompile(rules.refused).MatchString(stem) {
		return nil, tfwasm.Errorf(label, "a name for %s %s; change %s", service, rules.why, source)
	}
	return tfwasm.Object{"result": stem + string(suffix)}, nil
}

func serviceNames() (names []any) {
	for _, service := range slices.Sorted(maps.Keys(services)) {
		names = append(names, service)
	}
	return names
}

func init() {
	tfwasm.Serve(tfwasm.Guest{
		Name:    "cloudname",
		Version: "0.1.0",
		Settings: tfwasm.Attributes{"organization": {
			Type: tfwasm.StringType, Optional: true, Pattern: `[A-Za-z0-9]`, Examples: []any{"Acme"},
			Description: "Its ASCII letters and digits come before the label in each new name.",
		}},
		Resources: map[string]tfwasm.Resource{"cloudname_name": name},
	})
}

// Go needs a main function, which never runs in a guest.
func main() {}
