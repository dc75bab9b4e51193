//! Outside programs judge every algorithm.

use super::*;
use crate::support::each_cli;

each_cli!([terraform] openssl_accepts_each_algorithm);
each_cli!([; terraform] the_linter_openssh_java_and_a_jwt_library_accept_each_algorithm);

const ALGORITHMS: [&str; 7] = [
    "P256", "P384", "P521", "ED25519", "RSA2048", "RSA3072", "RSA4096",
];

/// Writes the files of a CA and a leaf of each algorithm into a folder of its name, and runs the script in each.
fn judge(cli: &Cli, script: &str) {
    let config = ALGORITHMS.map(|it| {
        let (ca, leaf) = (format!("ca{it}"), format!("leaf{it}"));
        let names = r#"dns_names = ["a.corp.example"]; ip_addresses = ["10.0.0.7", "::1"]; uris = ["https://a.corp.example/b"]; crl_urls = ["http://corp.example/ca.crl"]"#;
        pair(&ca, None, it, r#"ca = { path_length = 0, permitted_dns = ["corp.example"], excluded_ip_ranges = ["192.0.2.0/24"] }"#)
            + &pair(&leaf, Some(&ca), it, names)
            + &format!(
                r#"resource "pki_revocation_list" "{it}" {{
                     issuer      = pki_certificate.{ca}.chain_pem
                     signing_key = pki_key.{ca}.sealed.private_key_pem
                     serials     = ["4F:2A"]
                   }}
                   resource "pki_request" "{it}" {{
                     public_key  = pki_key.{leaf}.public_key_openssh
                     signing_key = pki_key.{leaf}.sealed.private_key_openssh
                     dns_names   = ["a.corp.example"]
                   }}
                   resource "pki_pkcs12" "{it}" {{
                     chain            = pki_certificate.{leaf}.chain_pem
                     private_key      = pki_key.{leaf}.sealed.private_key_pem
                     password         = "change it"
                     password_version = 1
                   }}
                   output "{it}" {{
                     value = provider::pki::jwk(pki_request.{it}.cert_request_pem) == pki_key.{leaf}.public_jwk
                   }}
                "#
            )
    });
    let shell = shell(cli, &config.concat());
    let state = shell.0.apply();
    for it in ALGORITHMS {
        assert_eq!(state.output(it), true);
        let (key, leaf) = (
            &format!("pki_key.leaf{it}"),
            &format!("pki_certificate.leaf{it}"),
        );
        for (file, address, name) in [
            ("ca.pem", &format!("pki_certificate.ca{it}"), "cert_pem"),
            ("leaf.pem", leaf, "cert_pem"),
            ("crl.pem", &format!("pki_revocation_list.{it}"), "crl_pem"),
            (
                "request.pem",
                &format!("pki_request.{it}"),
                "cert_request_pem",
            ),
            ("public.pem", key, "public_key_pem"),
            ("ssh.pub", key, "public_key_openssh"),
            ("jwk", key, "public_jwk"),
            ("sha256", key, "public_key_fingerprint_sha256"),
            ("md5", key, "public_key_fingerprint_md5"),
        ] {
            shell
                .0
                .write(&format!("{it}/{file}"), state.text(address, name));
        }
        for (file, address, name) in [
            ("key.pem", key, "private_key_pem"),
            ("ssh", key, "private_key_openssh"),
            ("p12.txt", &format!("pki_pkcs12.{it}"), "pkcs12_base64"),
        ] {
            shell.0.write(
                &format!("{it}/{file}"),
                AGE_KEYS[0]
                    .open(state.get(address)["sealed"][name].as_str().unwrap())
                    .ok()
                    .stdout,
            );
        }
        shell.run(&format!(
            "(set -xo pipefail; cd {it}; openssl base64 -d -A < p12.txt > p12; {script})"
        ));
    }
    shell.0.assert_settled();
}

fn openssl_accepts_each_algorithm(cli: &Cli) {
    judge(
        cli,
        r#"
        for purpose in sslserver sslclient; do
          openssl verify -x509_strict -check_ss_sig -purpose $purpose -verify_hostname a.corp.example -verify_ip 10.0.0.7 \
            -crl_check -CRLfile crl.pem -CAfile ca.pem leaf.pem
        done
        openssl x509 -in ca.pem -noout -text | grep pathlen:0
        openssl req -in request.pem -verify -noout 2>&1 | grep "verify OK"
        openssl pkey -in key.pem -pubout | cmp - public.pem
        openssl pkcs12 -in p12 -passin "pass:change it" -nodes | openssl pkey -pubout | cmp - public.pem
        "#,
    );
}

fn the_linter_openssh_java_and_a_jwt_library_accept_each_algorithm(cli: &Cli) {
    let python = named_folder("TFWASM_PKILINT");
    let script = r#"
        for file in ca.pem leaf.pem; do "$bin/lint_pkix_cert" lint -s WARNING $file; done
        "$bin/lint_crl" lint -t CRL -p PKIX -s WARNING crl.pem
        chmod 600 ssh
        ssh-keygen -y -f ssh | cmp - ssh.pub
        ssh-keygen -l -f ssh.pub | grep -F "$(cat sha256)"
        ssh-keygen -l -E md5 -f ssh.pub | grep -F "$(cat md5)"
        keytool -importkeystore -srckeystore p12 -srcstorepass "change it" -destkeystore copy -deststorepass "change it" 2>&1 | grep "1 entries successfully"
        "$bin/python" -c '
from jwcrypto import jwk, jwt
public = jwk.JWK.from_json(open("jwk").read())
token = jwt.JWT(header={"alg": public["alg"]}, claims={})
token.make_signed_token(jwk.JWK.from_pem(open("key.pem", "rb").read()))
jwt.JWT(key=public, jwt=token.serialize())
assert public["kid"] == public.thumbprint()'
    "#;
    judge(cli, &format!("bin={python:?}{script}"));
}
