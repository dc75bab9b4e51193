//! The host normalises text exactly as Terraform does.

use serde_json::json;
use tfwasm_value::nfc;

use crate::support::{Cli, Workspace, each_cli};

each_cli!(
    text_that_a_later_unicode_would_change_applies,
    the_normal_form_is_terraforms
);

fn text_that_a_later_unicode_would_change_applies(cli: &Cli) {
    let workspace = cli.workspace(
        r#"resource "random_id" "a" {
          byte_length = 4
          prefix      = "\U000105D2\u0307"
          keepers     = { "a\u0897\u0323" = "\U00016D67\U00016D67" }
        }"#,
    );
    assert!(
        workspace
            .apply()
            .text("random_id.a", "hex")
            .starts_with("\u{105d2}\u{307}")
    );
    workspace.assert_settled();
}

fn the_normal_form_is_terraforms(cli: &Cli) {
    // Each character stands between marks that it could join or pass, and after a run of 29.
    let run = "\u{316}".repeat(29);
    let planes = ('\u{80}'..'\u{3400}')
        .chain('\u{a000}'..'\u{ac40}')
        .chain('\u{f900}'..'\u{1f300}');
    let mut texts: Vec<String> = Vec::from_iter(planes)
        .chunks(64)
        .map(|chunk| {
            chunk
                .iter()
                .map(|c| format!("a{c}{c}\u{323}\u{307} a{run}{c}\u{316} {c}{run} "))
                .collect()
        })
        .collect();
    texts.push(format!("e{}", "\u{301}".repeat(100)));

    let workspace = Workspace::new(cli);
    workspace.write(
        "terraform.tfvars.json",
        json!({ "texts": texts }).to_string(),
    );
    workspace.config("variable \"texts\" {}\noutput \"texts\" { value = var.texts }");
    let state = workspace.apply();
    let theirs = state.output("texts").as_array().unwrap();
    assert_eq!(theirs.len(), texts.len());
    for (text, theirs) in texts.into_iter().zip(theirs) {
        for (ours, theirs) in nfc(text)
            .split(' ')
            .zip(theirs.as_str().unwrap().split(' '))
        {
            assert_eq!(
                ours.escape_unicode().to_string(),
                theirs.escape_unicode().to_string()
            );
        }
    }
}
