// The __NAME__ guest. Build it with `tfwasm build`, and check it with `tfwasm test`.
package main

import "terraform.local/tfwasm"

const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"

var example = tfwasm.Resource{
	Description: "A random string of lowercase letters and digits.",
	Seed:        "seed",
	Keepers:     "keepers",
	Attributes: tfwasm.Attributes{
		"length":  {Type: tfwasm.NumberType, Default: 8, Whole: true, Min: 1, Max: 64, Description: "How many characters."},
		"seed":    {Type: tfwasm.StringType, Optional: true, Description: "Equal seeds give equal results."},
		"keepers": {Type: tfwasm.MapOf(tfwasm.StringType), Optional: true, Description: "A change here draws a new result."},
		"result":  {Type: tfwasm.StringType, Computed: true, Description: "The string."},
	},
	Compute: func(ctx *tfwasm.Context, args tfwasm.Object) (tfwasm.Object, error) {
		stream := ctx.Stream("result")
		result := make([]byte, args.Int("length"))
		for i := range result {
			result[i] = tfwasm.Choice(stream, []byte(alphabet))
		}
		return tfwasm.Object{"result": string(result)}, nil
	},
}

func init() {
	tfwasm.Serve(tfwasm.Guest{
		Name:      "__NAME__",
		Version:   "0.1.0",
		Resources: map[string]tfwasm.Resource{"__NAME___example": example},
	})
}

// Go needs a main function, which never runs in a guest.
func main() {}
