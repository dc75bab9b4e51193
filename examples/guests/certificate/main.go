// The certificate guest makes private keys, and self-signed certificates that renew themselves.
package main

import "terraform.local/tfwasm"

func init() {
	tfwasm.Serve(tfwasm.Guest{
		Name:    "certificate",
		Version: "0.1.0",
		// An RSA key seldom takes 30 billion, but the search for its primes has no upper bound.
		Limits: map[string]uint64{"fuel": 200_000_000_000},
		Resources: map[string]tfwasm.Resource{
			"certificate_key":         key,
			"certificate_self_signed": selfSigned,
		},
	})
}

// Go needs a main function, which never runs in a guest.
func main() {}
