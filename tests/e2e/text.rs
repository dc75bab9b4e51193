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
    // Go looks a pair up by the low 16 bits of each character, and so spoils these. We do not follow it.
    let is_spoilt = |c: &char| {
        let low = char::from_u32(u32::from(*c) & 0xffff).filter(|low| low != c);
        low.is_some_and(|low| {
            ['\u{307}', '\u{323}']
                .iter()
                .any(|mark| nfc(format!("{low}{mark}")).chars().count() == 1)
        })
    };
    let mut texts: Vec<String> = Vec::from_iter(planes.filter(|c| !is_spoilt(c)))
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
    let ours = String::from_iter(texts.into_iter().map(|text| nfc(text).to_string()));
    let theirs = theirs
        .iter()
        .filter_map(|text| text.as_str())
        .collect::<String>();
    let differing = ours
        .split(' ')
        .zip(theirs.split(' '))
        .filter(|(ours, theirs)| ours != theirs);
    let shown = differing
        .map(|(ours, theirs)| format!("{} {}", ours.escape_unicode(), theirs.escape_unicode()));
    assert_eq!(shown.take(20).collect::<Vec<_>>(), [""; 0]);
}
