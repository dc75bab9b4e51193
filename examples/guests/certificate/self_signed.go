package main

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"regexp"
	"time"

	"terraform.local/tfwasm"
)

// The ED25519 key whose bytes are all zero, for generated tests.
const exampleKey = `-----BEGIN PRIVATE KEY-----
MC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
-----END PRIVATE KEY-----
`

var selfSigned = tfwasm.Resource{
	Description: "A self-signed server certificate, which is replaced once it is due.",
	Attributes: tfwasm.Attributes{
		"private_key_pem": {
			Type: tfwasm.StringType, Optional: true, Sensitive: true, Examples: []any{exampleKey},
			Description: "The key that is certified, and that signs. The state then holds it. Set this or `private_key_pem_wo`.",
		},
		"private_key_pem_wo": {
			Type: tfwasm.StringType, Optional: true, Sensitive: true, WriteOnly: true, Examples: []any{exampleKey},
			Description: "The key, kept out of the plan and the state. It may be ephemeral.",
		},
		"private_key_pem_wo_version": {
			Type: tfwasm.NumberType, Optional: true, Whole: true,
			Description: "Change this whenever `private_key_pem_wo` changes, to get a certificate for the new key.",
		},
		"dns_names": {
			Type: tfwasm.ListOf(tfwasm.StringType), Required: true, MinLength: 1,
			Elements: &tfwasm.Attribute{MaxLength: 253}, Examples: []any{[]string{"example.com", "*.example.com"}},
			Description: "The names that it is valid for. The first is also its common name.",
		},
		"validity": {
			Type: tfwasm.StringType, Required: true, Examples: []any{"720h", "59m45s"},
			Description: "How long it is valid, as a Go duration such as `720h`.",
		},
		"renew_before": {
			Type: tfwasm.StringType, Default: "0s", Examples: []any{"10m"},
			Description: "How long before its end it is due.",
		},
		"cert_pem": {Type: tfwasm.StringType, Computed: true, Description: "The certificate, in PEM."},
		"renew_at": {
			Type: tfwasm.StringType, Computed: true, Expires: tfwasm.Replace,
			Description: "When it is due, in RFC 3339. The first plan after that replaces it.",
		},
	},
	Validate: validate,
	Compute:  sign,
}

// A write-only key is unknown in every plan, so sign then runs only at apply, when the old
// certificate is gone. Each check is therefore made here, as soon as its own arguments are known.
func validate(ctx *tfwasm.Context, config tfwasm.Object) error {
	problems := checkKey(ctx, config)
	if config.IsKnown("validity") && config.IsKnown("renew_before") {
		_, _, err := lifetime(config)
		problems = errors.Join(problems, err)
	}
	if config.IsKnown("dns_names") {
		problems = errors.Join(problems, checkNames(config.Strings("dns_names")))
	}
	return problems
}

func checkKey(ctx *tfwasm.Context, config tfwasm.Object) error {
	const plain, writeOnly, version = "private_key_pem", "private_key_pem_wo", "private_key_pem_wo_version"
	if !config.IsNull(writeOnly) && config.IsNull(version) {
		ctx.Warn(tfwasm.Path{writeOnly}, writeOnly+" has no version",
			"Terraform cannot see a write-only argument change, so a new key would keep the old certificate. "+
				"Set "+version+", as to the sealed_version of a certificate_sealed_key.")
	}
	// An unknown may yet turn out null.
	if !config.IsKnown(plain) || !config.IsKnown(writeOnly) {
		return nil
	}
	name, err := keyArgument(config)
	if name == writeOnly {
		_, err = parseKey(config, name)
	}
	return err
}

func keyArgument(args tfwasm.Object) (string, error) {
	switch plain := !args.IsNull("private_key_pem"); {
	case plain == !args.IsNull("private_key_pem_wo"):
		return "", &tfwasm.Error{
			Path:    tfwasm.Path{"private_key_pem"},
			Summary: "set exactly one of private_key_pem and private_key_pem_wo",
			Detail: "For a certificate_sealed_key, " +
				"open it with the ephemeral certificate_unsealed, and set private_key_pem_wo to its value.",
		}
	case plain:
		return "private_key_pem", nil
	}
	return "private_key_pem_wo", nil
}

func sign(ctx *tfwasm.Context, args tfwasm.Object) (tfwasm.Object, error) {
	validity, renewBefore, err := lifetime(args)
	if err != nil {
		return nil, err
	}
	source, err := keyArgument(args)
	if err != nil {
		return nil, err
	}
	private, err := parseKey(args, source)
	if err != nil {
		return nil, err
	}
	now, _ := ctx.Time()
	names := args.Strings("dns_names")
	template := &x509.Certificate{
		// X.509 allows a common name 64 characters.
		Subject:               pkix.Name{CommonName: names[0][:min(len(names[0]), 64)]},
		DNSNames:              names,
		NotBefore:             now,
		NotAfter:              now.Add(validity),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(ctx.Stream("certificate"), template, template, private.Public(), private)
	if err != nil {
		return nil, tfwasm.Errorf(tfwasm.Path{source}, "%s cannot sign: %v", source, err)
	}
	return tfwasm.Object{
		"cert_pem": encodePEM("CERTIFICATE", der),
		"renew_at": template.NotAfter.Add(-renewBefore).Format(time.RFC3339),
	}, nil
}

func lifetime(args tfwasm.Object) (validity, renewBefore time.Duration, err error) {
	validity, err = duration(args, "validity", time.Second)
	if err == nil && !args.IsNull("renew_before") {
		renewBefore, err = duration(args, "renew_before", 0)
	}
	if err == nil && renewBefore >= validity {
		err = tfwasm.Errorf(tfwasm.Path{"renew_before"},
			"renew_before must be shorter than validity, or the certificate would always be due")
	}
	return validity, renewBefore, err
}

// A certificate's times have no fractions of a second.
func duration(args tfwasm.Object, name string, least time.Duration) (time.Duration, error) {
	parsed, err := time.ParseDuration(args.String(name))
	if err != nil || parsed < least || parsed%time.Second != 0 {
		return 0, &tfwasm.Error{
			Path:    tfwasm.Path{name},
			Summary: name + " must be a duration of whole seconds, at least " + least.String(),
			Detail:  `The units are h, m and s, as in "720h" or "59m45s".`,
		}
	}
	return parsed, nil
}

func checkNames(names []string) (err error) {
	// The last label starts with a letter, which rules out an IP address.
	const tail = `([A-Za-z0-9-]{0,61}[A-Za-z0-9])?`
	hostName := regexp.MustCompile(`^(\*\.)?([A-Za-z0-9]` + tail + `\.)*[A-Za-z]` + tail + `$`)
	for i, name := range names {
		if !hostName.MatchString(name) {
			err = errors.Join(err, &tfwasm.Error{
				Path:    tfwasm.Path{"dns_names", i},
				Summary: `each of dns_names must be a host name, such as "example.com" or "*.example.com"`,
				Detail: "Between its dots are 1 to 63 ASCII letters, digits and inner hyphens. " +
					"Write other letters in their xn-- form. An IP address is not a host name.",
			})
		}
	}
	return err
}
