//! The provider's lines in the CLI's log.

use crate::catalog::Trait::Sealed;
use crate::catalog::{OTHER_SECRET, all, provider, resources, seedable};
use crate::leaks::{reveals, stored_seed};
use crate::support::{Cli, Run, each_cli};

each_cli!(
    logs_follow_tf_log_and_tf_log_provider,
    logs_hold_no_seed_and_no_value,
);

fn provider_lines(run: &Run) -> Vec<&str> {
    let is_ours = |line: &&str| line.contains(" provider.terraform-provider-random");
    run.stderr.lines().filter(is_ours).collect()
}

fn logs_follow_tf_log_and_tf_log_provider(cli: &Cli) {
    let workspace = cli.workspace(r#"resource "random_pet" "a" {}"#);
    for (tf_log, tf_log_provider, is_verbose) in [
        ("", "", false),
        ("error", "", false),
        ("debug", "", true),
        ("TRACE", "", true),
        ("", "debug", true),
        ("error", "trace", true),
        ("trace", "off", false),
    ] {
        workspace.env("TF_LOG", tf_log);
        workspace.env("TF_LOG_PROVIDER", tf_log_provider);
        let run = workspace.try_plan(&[]).ok();
        let lines = provider_lines(&run);
        let case = format!("TF_LOG={tf_log} TF_LOG_PROVIDER={tf_log_provider}");
        assert_eq!(!lines.is_empty(), is_verbose, "{case}: {lines:#?}");
        // The CLI adds this field to the lines that it could parse as JSON.
        assert!(
            lines.iter().all(|line| line.contains("timestamp=")),
            "{case}: {lines:#?}"
        );
    }
}

fn logs_hold_no_seed_and_no_value(cli: &Cli) {
    const LABEL: &str = "a-label-that-stays-out-of-logs";
    let config = provider("")
        + &resources(all(), "unseeded", "")
        + &resources(seedable(), "seeded", &format!("seed = {LABEL:?}"));
    let workspace = cli.workspace(&config);
    workspace.var("secret", OTHER_SECRET);
    workspace.env("TF_LOG_PROVIDER", "trace");
    let runs = [workspace.try_apply(&[]).ok(), workspace.try_plan(&[]).ok()];
    let state = workspace.state();

    let log = runs
        .iter()
        .flat_map(provider_lines)
        .collect::<Vec<_>>()
        .join("\n");
    assert!(
        log.contains("random_password"),
        "the log is not about this run: {log}"
    );
    let log = log.as_bytes();
    assert!(!reveals(log, OTHER_SECRET) && !reveals(log, LABEL));
    let instances = all().map(|kind| (kind, "unseeded"));
    for (kind, label) in instances.chain(seedable().map(|kind| (kind, "seeded"))) {
        let (address, result) = (kind.address(label), kind.stored(&state, label));
        let result = result
            .as_str()
            .map_or_else(|| result.to_string(), str::to_owned);
        assert!(!reveals(log, result), "the result of {address}");
        if !kind.has_upstream_seed() && !kind.has(Sealed) {
            assert!(
                !reveals(log, stored_seed(&state, &address)),
                "the seed of {address}"
            );
        }
    }
}
