//! Each change of each sealed type, planned by a job that has no key.

use super::*;
use crate::catalog::capture;
use crate::support::faults::CREATE_BEFORE_DESTROY;
use crate::support::{Action, each_cli};

each_cli!([terraform, tofu]
    each_change_is_planned_with_no_key_and_leaks_nothing,
    an_import_is_sealed_at_once,
);
each_cli!(two_secrets_of_one_apply_have_different_versions);

const ALL: [&str; 4] = [
    PASSWORD,
    "random_sealed_passphrase.a",
    "random_sealed_bytes.a",
    "random_sealed_password_hash.a",
];

fn each_change_is_planned_with_no_key_and_leaks_nothing(cli: &Cli) {
    let creates_first = !CREATE_BEFORE_DESTROY.afflicts(cli);
    let config = |to: &str, keeper: u8| {
        let shared = format!("keepers = {{ k = {keeper} }}\nseal_to = {to}");
        format!(
            r#"resource "terraform_data" "late" {{
                 input            = var.to
                 triggers_replace = timestamp()
               }}
               resource "random_sealed_password" "a" {{
                 length = 20
                 {shared}
               }}
               resource "random_sealed_passphrase" "a" {{
                 {shared}
                 lifecycle {{ create_before_destroy = {creates_first} }}
               }}
               resource "random_sealed_bytes" "a" {{
                 length = 20
                 {shared}
               }}
               ephemeral "random_unsealed" "a" {{
                 sealed = timestamp() == "" ? "" : random_sealed_password.a.sealed["result"]
               }}
               resource "random_sealed_password_hash" "a" {{
                 algorithm           = "bcrypt"
                 cost                = 4
                 password_wo         = ephemeral.random_unsealed.a.value
                 password_wo_version = random_sealed_password.a.sealed_version
                 seal_to             = {to}
               }}
            "#
        )
    };
    let workspace = workspace(cli, r#"generate_at = "plan""#, "");
    let identity = format!("{}\n{}", KEY.identity, OTHER.identity);
    let replace_all = ALL.map(|address| format!("-replace={address}"));
    let replace_all = &Vec::from_iter(replace_all.iter().map(String::as_str))[..];
    let as_file = format!(
        "[{:?}]",
        format!("# team\n{}\n\n{}\n", OTHER.recipient, KEY.recipient)
    );
    let (late, no_refresh) = ("terraform_data.late.output", &["-refresh=false"][..]);
    let mut before: Option<(Vec<Hidden>, [i32; 4])> = None;
    for (config, to, flags, action, key) in [
        (config("null", 1), KEY.list(), &[][..], Action::Create, KEY),
        (
            config("null", 1),
            KEY.list(),
            replace_all,
            Action::Replace,
            KEY,
        ),
        (
            config(late, 2),
            KEY.list(),
            no_refresh,
            Action::Replace,
            KEY,
        ),
        (config("null", 2), both(), &[], Action::Update, OTHER),
        (config("var.to", 2), as_file, &[], Action::NoOp, KEY),
        // An unknown that turns out unchanged.
        (config(late, 2), both(), &[], Action::Update, KEY),
        (
            config("var.to", 2),
            OTHER.list(),
            no_refresh,
            Action::Update,
            OTHER,
        ),
    ] {
        workspace.config(&config);
        workspace.var("to", &to);
        let (plan, state, files) = traced(&workspace, flags, &identity);
        let now = (
            Vec::from(ALL.map(|address| Hidden::of(&state, address, key))),
            ALL.map(|address| version(&state, address)),
        );
        for (n, address) in ALL.into_iter().enumerate() {
            let (change, is_new) = (plan.change(address), action > Action::Update);
            assert_eq!(change.action, action, "{address} to {to}");
            assert_eq!(
                change.is_known("sealed_version"),
                !is_new || cli.carries_seeds()
            );
            now.0[n].assert_not_in(&files);
            if let Some((hidden, versions)) = &before {
                hidden[n].assert_not_in(&files);
                let changed = (hidden[n] != now.0[n], versions[n] != now.1[n]);
                assert_eq!(changed, (is_new, is_new), "{address}");
            }
        }
        if to == OTHER.list() {
            let texts = ["removed recipient", "old copies of the state"];
            plan.run.assert_warning(PASSWORD, &texts);
        }
        before = Some(now);
    }
    let state = workspace.state();
    let file = state.get(PASSWORD)["sealed"]["result"].as_str().unwrap();
    KEY.open(file).failed();

    workspace.taint([PASSWORD.to_owned()]);
    let tainted = workspace.apply();
    assert_ne!(version(&tainted, PASSWORD), version(&state, PASSWORD));
    assert_ne!(
        Hidden::of(&tainted, PASSWORD, OTHER),
        Hidden::of(&state, PASSWORD, OTHER)
    );
    workspace.var("identity", "");
    assert!(workspace.apply_with(&["-destroy"]).instances.is_empty());
}

fn an_import_is_sealed_at_once(cli: &Cli) {
    const VALUE: &str = "Sample-Value-of-0020";
    const BY_BLOCK: &str = "random_sealed_password.block";
    let opened = block(
        "ephemeral",
        "random_unsealed",
        "a",
        &format!("sealed = {PASSWORD}.sealed.result"),
    );
    let config = password("a", "min_numeric = 1") + &opened;
    let workspace = workspace(cli, "", &config);
    workspace.env("OLD", VALUE);
    let import = ["import", PASSWORD, "tfwasm-env:OLD"];

    workspace.var("to", "null");
    let run = workspace.run(&import).failed();
    assert!(
        run.text().contains("needs the provider's `seal_to`"),
        "{run}"
    );

    workspace.var("to", &KEY.list());
    workspace.run(&import).ok();
    let imported = workspace.state();
    let hidden = Hidden::of(&imported, PASSWORD, KEY);
    assert_eq!(hidden.0["result"], VALUE);
    hidden.assert_not_in(&[("the state", workspace.read(STATE).into_bytes())]);

    // Only the value can show that it has a digit.
    workspace.var("identity", "");
    let run = workspace.try_plan(&[]).failed();
    run.assert_error(PASSWORD, &["has no `age_identity`"]);
    workspace.var("identity", KEY.identity);
    workspace.config(&(config + &capture("a", "ephemeral.random_unsealed.a.value")));
    assert_eq!(
        version(&workspace.apply(), PASSWORD),
        version(&imported, PASSWORD)
    );
    assert_eq!(workspace.read("a.txt"), VALUE);

    let by_block = password(
        "block",
        &format!("keepers = {{ k = 1 }}; seal_to = {}", both()),
    );
    workspace.config(&format!(
        "{by_block}import {{\n to = {BY_BLOCK}\n id = \"tfwasm-env:OLD\"\n}}"
    ));
    let (_, state, files) = traced(&workspace, &[], KEY.identity);
    let hidden = Hidden::of(&state, BY_BLOCK, OTHER);
    assert_eq!(hidden.0["result"], VALUE);
    hidden.assert_not_in(&files);
    workspace.assert_settled();
}

fn two_secrets_of_one_apply_have_different_versions(cli: &Cli) {
    let body = "count = 12\nlength = 16";
    let state = workspace(
        cli,
        "",
        &block("resource", "random_sealed_bytes", "a", body),
    )
    .apply();
    let versions = state
        .instances
        .keys()
        .map(|address| version(&state, address));
    assert_eq!(std::collections::BTreeSet::from_iter(versions).len(), 12);
}
