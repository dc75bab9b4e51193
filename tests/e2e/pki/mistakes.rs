//! What is refused and when, and where features meet.

use std::thread::sleep;
use std::time::Duration;

use super::*;
use crate::support::{Action, Run, each_cli, tfwasm};

each_cli!(
    the_plan_refuses_what_the_issuer_may_not_sign,
    a_certificate_is_signed_only_when_it_must_be,
    a_revocation_list_can_be_put_off_but_drops_no_serial,
    pem_as_people_have_it_works_or_is_named,
);

#[test]
fn generated_lifecycles_break_no_rule() {
    Run::of(tfwasm().args(["test", "--builtin=pki", "--runs", "4", "--seed", "1"])).ok();
}

const LEAF: &str = "pki_certificate.leaf";

fn the_plan_refuses_what_the_issuer_may_not_sign(cli: &Cli) {
    let root = r#"ca = { path_length = 1, permitted_dns = ["corp.example"], excluded_dns = ["hr.corp.example"], permitted_ip_ranges = ["10.0.0.0/8"] }"#;
    let base = pair("root", None, "P256", root)
        + &pair("middle", Some("root"), "P256", "ca = {}")
        + &pair("leaf", Some("middle"), "P256", "")
        + &pair(
            "brief",
            None,
            "P256",
            r#"ca = {}; validity = "4s"; renew_before = "1s""#,
        );
    let shell = shell(cli, &base);
    let state = shell.0.apply();
    shell
        .0
        .write("brief.pem", state.text("pki_certificate.brief", "cert_pem"));
    let faults = [
        (
            "name",
            "middle",
            r#"dns_names = ["evilcorp.example"]"#,
            "may not sign for evilcorp.example",
        ),
        (
            "excluded",
            "middle",
            r#"dns_names = ["a.HR.corp.example"]"#,
            "may not sign for a.hr.corp.example",
        ),
        (
            "address",
            "middle",
            r#"ip_addresses = ["11.0.0.1"]"#,
            "may not sign for 11.0.0.1",
        ),
        ("spent", "middle", "ca = {}", "path length is spent"),
        (
            "longer",
            "root",
            "ca = { path_length = 1 }",
            "can be 0 at most",
        ),
        (
            "wider",
            "root",
            r#"ca = { permitted_ip_ranges = ["10.0.0.0/7"] }"#,
            "more than the issuer may",
        ),
        ("under_leaf", "leaf", "", "is no CA"),
        ("ended", "brief", "", "has ended"),
        (
            "umlaut",
            "middle",
            r#"dns_names = ["bücher.corp.example"]"#,
            "Punycode",
        ),
        (
            "eager",
            "middle",
            r#"renew_before = "90d""#,
            "not shorter than `validity`",
        ),
    ];
    let further = faults
        .map(|(name, issuer, terms, _)| pair(name, Some(issuer), "P256", terms))
        .concat();
    shell.0.config(
        &(base + &further.replace("pki_certificate.brief.chain_pem", "file(\"brief.pem\")")),
    );
    sleep(Duration::from_secs(4));
    shell.0.var("identity", "");
    let run = shell.0.try_plan(&[]).failed();
    for (name, _, _, message) in faults {
        run.assert_error(&format!("pki_certificate.{name}"), &[message]);
    }
}

fn a_certificate_is_signed_only_when_it_must_be(cli: &Cli) {
    let config = |root: &str, leaf: &str| {
        pair("root", None, "P256", &format!("ca = {{}}; {root}"))
            + &pair("leaf", Some("root"), "P256", leaf)
            + r#"resource "terraform_data" "late" { input = "a.example" }"#
    };
    let (short, named) = (
        r#"validity = "10d""#,
        "dns_names = [terraform_data.late.output]",
    );
    let shell = shell(cli, &config(short, named));
    let (workspace, first) = (&shell.0, shell.0.apply());
    let end = first.text("pki_certificate.root", "not_after");
    assert_eq!(
        [first.text(LEAF, "not_after"), first.text(LEAF, "renew_at")],
        [end; 2]
    );

    workspace.var("identity", "");
    workspace.config(&config("validity = \"240h\"; renew_before = \"1d\"", named));
    let second = workspace.apply_with(&["-replace=terraform_data.late"]);
    assert_eq!(second.get(LEAF), first.get(LEAF));
    assert_eq!(
        second.text("pki_certificate.root", "serial"),
        first.text("pki_certificate.root", "serial")
    );

    // What is due, and whose key is away, can be put off.
    make_due(&shell, "pki_certificate.root");
    workspace.try_apply(&[]).failed();
    workspace.config(&config(&format!("{short}; renew_before = \"1h\""), named));
    assert_eq!(
        workspace.apply().text("pki_certificate.root", "serial"),
        first.text("pki_certificate.root", "serial")
    );
    workspace.assert_settled();

    workspace.config(&config("", named));
    workspace
        .try_apply(&[])
        .failed()
        .assert_error("pki_certificate.root", &["has no `age_identity`"]);
    workspace.var("identity", AGE_KEYS[0].identity);
    let third = workspace.apply_with(&["-refresh=false"]);
    assert!(
        third.text(LEAF, "not_after") > end
            && third.get("pki_key.leaf") == first.get("pki_key.leaf")
    );

    let wrong = config("", "dns_names = [\"b.example\"]").replace(
        "root.chain_pem\n             signing_key = pki_key.root",
        "root.chain_pem\n signing_key = pki_key.leaf",
    );
    workspace.config(&wrong);
    assert_eq!(workspace.plan().change(LEAF).action, Action::Update);
    workspace
        .try_apply(&[])
        .failed()
        .assert_error(LEAF, &["does not fit `issuer`"]);
    assert_eq!(workspace.state().get(LEAF), third.get(LEAF));

    workspace.config(&config("", named));
    workspace.taint([LEAF.to_owned()]);
    let fourth = workspace.apply_with(&["-replace=pki_key.root"]);
    assert_ne!(fourth.text(LEAF, "serial"), third.text(LEAF, "serial"));
    workspace.assert_settled();
    workspace.var("identity", "");
    assert!(workspace.apply_with(&["-destroy"]).instances.is_empty());
}

fn a_revocation_list_can_be_put_off_but_drops_no_serial(cli: &Cli) {
    const LIST: &str = "pki_revocation_list.root";
    let config = |serials: &str, more: &str| {
        pair("root", None, "P256", "ca = {}")
            + &format!(
                r#"resource "pki_revocation_list" "root" {{
                     issuer      = pki_certificate.root.chain_pem
                     signing_key = pki_key.root.sealed.private_key_pem
                     serials     = split(" ", "{serials}")
                     {more}
                   }}"#
            )
    };
    let shell = shell(cli, &config("0a", ""));
    let (workspace, first) = (&shell.0, shell.0.apply());
    workspace.var("identity", "");
    let later = r#"renew_before = "1d""#;
    // A new serial needs the key all the same.
    for (serials, more) in [("0a", ""), ("0a 0b", later)] {
        make_due(&shell, LIST);
        workspace.config(&config(serials, more));
        let run = workspace.try_apply(&[]).failed();
        run.assert_error(LIST, &["has no `age_identity`"]);
    }
    workspace.config(&config("0a", later));
    let kept = workspace.apply();
    assert_eq!(kept.text(LIST, "crl_pem"), first.text(LIST, "crl_pem"));
    workspace.assert_settled();

    workspace.var("identity", AGE_KEYS[0].identity);
    workspace.config(&config("0b", ""));
    for flags in [&[][..], &["-replace", LIST], &["-refresh=false"]] {
        let run = workspace.try_plan(flags).failed();
        run.assert_error(LIST, &["no longer has 0a"]);
    }
    // Nor when the list is also due, or its issuer is renewed.
    for due in [LIST, "pki_certificate.root"] {
        make_due(&shell, due);
        let run = workspace.try_apply(&[]).failed();
        run.assert_error(LIST, &["no longer has 0a"]);
    }
    workspace.config(&config("0b", r#"removed_serials = ["0A"]"#));
    workspace.apply();
    workspace.config(&config("0c", ""));
    workspace.apply_with(&["-replace=pki_key.root"]);
    workspace.assert_settled();
}

fn pem_as_people_have_it_works_or_is_named(cli: &Cli) {
    let request = |name: &str, public: &str| {
        format!(
            "resource \"pki_request\" \"{name}\" {{\n public_key = file(\"{public}\")\n signing_key = file(\"{name}\")\n dns_names = [\"a.example\"]\n}}\n"
        )
    };
    let forms = ["parameters", "pkcs8", "windows", "sealed"];
    let shell = shell(cli, &forms.map(|it| request(it, "csr")).concat());
    shell.run(
        r#"openssl ecparam -name secp521r1 -genkey -out parameters
           openssl pkey -in parameters -out pkcs8
           { printf '\357\273\277Bag Attributes\n'; sed 's/^/  /' pkcs8; } | sed 's/$/\r/' > windows
           age -a -r "$(age-keygen -y key.txt)" pkcs8 > sealed
           openssl req -new -key pkcs8 -subj /CN=a -text -out csr
           openssl req -in csr -outform der | LC_ALL=C sed 's/\x0c\x01a/\x0c\x01b/' | openssl req -inform der -out forged
           openssl pkey -in pkcs8 -aes128 -passout pass:word -out encrypted
           openssl ec -in pkcs8 -aes128 -passout pass:word -out legacy
           openssl ecparam -name secp224r1 -genkey -out small
           head -n 3 pkcs8 > cut; echo keys/ca.pem > path"#,
    );
    // Each has a seed of its own, so equal signatures show that no nonce comes from it.
    let state = shell.0.apply();
    let signed = forms.map(|it| state.text(&format!("pki_request.{it}"), "cert_request_pem"));
    assert_eq!(signed, [signed[0]; 4]);

    let faults = [
        ("encrypted", "passphrase"),
        ("legacy", "passphrase"),
        ("small", "P-224"),
        ("cut", "cut short"),
        ("path", "not its path"),
        ("csr", "has 0"),
    ];
    shell
        .0
        .config(&faults.map(|(it, _)| request(it, "csr")).concat());
    let run = shell.0.try_apply(&[]).failed();
    faults
        .iter()
        .for_each(|(name, cause)| run.assert_error(&format!("pki_request.{name}"), &[cause]));
    shell
        .0
        .config(&(request("pkcs8", "forged") + &request("windows", "pkcs8")));
    let run = shell.0.try_plan(&[]).failed();
    run.assert_error("pki_request.pkcs8", &["signature does not fit"]);
    run.assert_error("pki_request.windows", &["holds a private key"]);

    shell
        .0
        .config(r#"resource "pki_key" "a" { algorithm = "P521" }"#);
    shell.run(r#"KEY="$(cat windows)" terraform import pki_key.a tfwasm-env:KEY"#);
    let file = shell.0.apply().get("pki_key.a")["sealed"]["private_key_pem"].clone();
    assert_eq!(
        AGE_KEYS[0].open(file.as_str().unwrap()).stdout,
        shell.0.read("pkcs8")
    );
}
