// The ordinary guest uses the standard library as any Go program would.
package main

import (
	"time"

	"terraform.local/tfwasm"
)

// Zones are often loaded like this, before any hook runs.
var berlin, berlinErr = time.LoadLocation("Europe/Berlin")

func inZone(_ *tfwasm.Context, args tfwasm.Object) (any, error) {
	zone, err := berlin, berlinErr
	if !args.IsNull("zone") {
		zone, err = time.LoadLocation(args.String("zone"))
	}
	if err != nil {
		return nil, err
	}
	moment, err := time.Parse(time.RFC3339, args.String("moment"))
	return moment.In(zone).Format("2006-01-02 15:04 -07:00 MST"), err
}

func init() {
	tfwasm.Serve(tfwasm.Guest{
		Name:    "ordinary",
		Version: "0.1.0",
		Functions: map[string]tfwasm.Function{"in_zone": {
			Parameters: []tfwasm.Parameter{
				{Name: "moment", Type: tfwasm.StringType, Examples: []any{"2025-07-01T12:00:00Z"}},
				{Name: "zone", Type: tfwasm.StringType, Nullable: true, Examples: []any{"Asia/Tokyo"}},
			},
			Returns: tfwasm.StringType,
			Call:    inZone,
		}},
	})
}

func main() {}
