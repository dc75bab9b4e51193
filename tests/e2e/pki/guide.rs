//! `docs/guides/certificates.md`, as it is printed.

use super::*;
use crate::guide::page::blocks;
use crate::support::each_cli;

each_cli!([terraform, tofu] mutual_tls_survives_a_renewal_a_leak_and_a_new_root);

/// Each side checks the other. The server tells its port, and ends after one connection.
const HANDSHAKE: &str = r#"
    common="-CAfile trusted.pem -verify_return_error -x509_strict"
    timeout 20 openssl s_server -accept 127.0.0.1:0 -naccept 1 -www -Verify 3 $common -key api.key -cert api.pem -cert_chain api.pem > server.log &
    for try in $(seq 100); do grep -q ACCEPT server.log && break; sleep 0.1; done
    printf 'GET / HTTP/1.0\r\n\r\n' | openssl s_client -quiet -connect "$(sed -n 's/^ACCEPT //p' server.log)" $common \
      -verify_hostname api.corp.example -key worker.key -cert worker.pem -cert_chain worker.pem | grep DNS:worker.corp.example
    wait $!
    rm server.log
    tfwasm audit terraform.tfstate
"#;

fn mutual_tls_survives_a_renewal_a_leak_and_a_new_root(cli: &Cli) {
    let (shell, section) = (Shell::new(cli, None), |heading: &str, language| {
        blocks(&format!("certificates.md#{heading}"), language)
    });
    let deploy = || shell.run(&(section("A key in a file", "sh").concat() + HANDSHAKE));
    let (start, workspace) = ("A private CA with an offline root", &shell.0);
    let config = section(start, "hcl").concat();
    workspace.config(&config);
    workspace.init(&[pki_plugins()]);
    shell.run(&section(start, "sh").concat());
    deploy();
    let quiet = shell.run("terraform plan -detailed-exitcode");
    assert!(!quiet.contains("Warning"), "{quiet}");

    let [key, chain] = ["api.key", "api.pem"].map(|it| workspace.read(it));
    make_due(&shell, "pki_certificate.leaf");
    shell.run("TF_VAR_age_identity= terraform plan -out tfplan; terraform show -json tfplan | tfwasm audit -; terraform apply tfplan");
    deploy();
    assert!(workspace.read("api.key") == key && workspace.read("api.pem") != chain);

    let consumer = crate::catalog::capture("opened", "ephemeral.pki_unsealed.api.value");
    workspace.write(
        "more.tf",
        [
            section("A key for a write-only argument", "hcl"),
            section("A leaked leaf", "hcl"),
            section("A JWKS that overlaps", "hcl"),
        ]
        .concat()
        .concat()
            + &consumer,
    );
    shell.run("touch revoked.txt; terraform apply; cp api.pem leaked.pem");
    assert_eq!(workspace.read("opened.txt"), key);
    shell.run(&section("A leaked leaf", "sh").concat());
    deploy();
    let verify = |file| {
        shell.try_run(&format!("openssl verify -x509_strict -crl_check -CRLfile issuing.crl -CAfile trusted.pem -untrusted {file} {file}"), "")
    };
    verify("api.pem").ok();
    assert!(
        verify("leaked.pem").failed().text().contains("revoked")
            && workspace.read("api.key") != key
    );

    let ids = |epoch| {
        shell.run(&format!("terraform apply -var epoch={epoch} >&2; terraform output -raw jwks | jq -r '.keys[].kid'"))
    };
    let (before, after) = (ids(1), ids(2));
    assert!(
        before.lines().skip(1).eq(after.lines().take(2)) && before != after,
        "{before}{after}"
    );

    let offline = "TF_VAR_age_identity=$(cat key.txt offline.txt) terraform apply";
    let config = config.replace("\"issuing\" {}", "\"issuing\" { keepers = { n = 2 } }");
    workspace.config(&config);
    shell.run(offline);
    deploy();
    let config = config.replace(
        "= pki_certificate.root.cert_pem",
        r#"= "${pki_certificate.root.cert_pem}${pki_certificate.next.cert_pem}""#,
    ) + &section("Roll a CA over", "hcl").concat();
    workspace.config(&config);
    shell.run(offline);
    deploy();
    let (above, below) = config
        .split_once("resource \"pki_key\" \"issuing\"")
        .unwrap();
    let below = below
        .replace("${pki_certificate.root.cert_pem}", "")
        .replace(".root.", ".next.");
    workspace.config(&format!("{above}resource \"pki_key\" \"issuing\"{below}"));
    let refused = shell.try_run("terraform apply", "").failed().text();
    assert!(refused.contains("Cannot open `signing_key`"), "{refused}");
    shell.run(offline);
    deploy();
}
