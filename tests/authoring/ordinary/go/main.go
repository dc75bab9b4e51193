// The ordinary guest uses the standard library as any Go program would.
package main

import (
	crypto "crypto/rand"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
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

// workloads holds the MiB that stay live, and the MiB of garbage that follow.
var workloads = map[string][2]int{"garbage": {1, 600}, "live": {200, 0}, "both": {200, 400}}

func allocate(_ *tfwasm.Context, args tfwasm.Object) (any, error) {
	const piecesPerMiB = 16
	workload := workloads[args.String("workload")]
	live := make([][]byte, workload[0]*piecesPerMiB)
	for i := range (workload[0] + workload[1]) * piecesPerMiB {
		live[i%len(live)] = make([]byte, 1<<20/piecesPerMiB)
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	runtime.KeepAlive(live)
	order := slices.Collect(maps.Keys(map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true}))
	return tfwasm.Object{
		"draws": fmt.Sprintf("%d %.6s %d", rand.IntN(1e6), crypto.Text(), order),
		// The rest of 64 MiB is for the module's own data.
		"small":  stats.Sys < 56<<20,
		"rarely": stats.NumGC <= 3,
	}, nil
}

func init() {
	tfwasm.Serve(tfwasm.Guest{
		Name:    "ordinary",
		Version: "0.1.0",
		Functions: map[string]tfwasm.Function{
			"in_zone": {
				Parameters: []tfwasm.Parameter{
					{Name: "moment", Type: tfwasm.StringType, Examples: []any{"2025-07-01T12:00:00Z"}},
					{Name: "zone", Type: tfwasm.StringType, Nullable: true, Examples: []any{"Asia/Tokyo"}},
				},
				Returns: tfwasm.StringType,
				Call:    inZone,
			},
			"allocate": {
				Parameters: []tfwasm.Parameter{{Name: "workload", Type: tfwasm.StringType, Examples: []any{"none"}}},
				Returns: tfwasm.ObjectOf(map[string]tfwasm.Type{
					"draws": tfwasm.StringType, "small": tfwasm.BoolType, "rarely": tfwasm.BoolType,
				}),
				Call: allocate,
			},
		},
	})
}

func main() {}
