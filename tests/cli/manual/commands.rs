//! The command reference, which is clap's help as Markdown.

use super::assert_current;
use crate::fixtures::Folder;

/// The indent of an option's description in clap's long help.
const DESCRIPTION: &str = "          ";

fn markdown(command: &[&str]) -> String {
    let help = Folder::new().run(&[command, &["--help"]].concat()).ok();
    let (about, rest) = help.stdout.split_once("\nUsage: ").unwrap();
    let (summary, details) = about.split_once('\n').unwrap();
    let (usage, rest) = rest.split_once('\n').unwrap();
    let mut page = format!("{summary}.\n\n```text\n{usage}\n```\n{details}\n");
    let mut section = "";
    for line in rest.lines().filter(|line| !line.trim().is_empty()) {
        let text = line.trim();
        if !line.starts_with(' ') {
            section = line;
            if !["Commands:", "Arguments:", "Options:"].contains(&line) {
                page = format!("{}\n\n{line}\n\n", page.trim_end());
            }
        } else if section == "Examples:" {
            page += &format!("    {text}\n");
        } else if section == "Commands:" {
            let (name, summary) = text.split_once(' ').unwrap();
            if name != "help" {
                page += &format!("- [`{name}`](#{name}): {}\n", summary.trim());
            }
        } else if text == "-h, --help" || text.starts_with("Print help") {
            continue;
        } else if line.starts_with(DESCRIPTION) {
            page = format!("{} {text}\n", page.trim_end());
        } else {
            page += &format!("- `{text}`:\n");
        }
    }
    format!("{}\n", page.trim_end())
}

#[test]
fn the_command_reference_is_current() {
    let overview = markdown(&[]);
    let mut page = format!("# Commands\n\n{overview}");
    let listed = overview.lines().filter_map(|it| it.strip_prefix("- [`"));
    for name in listed.filter_map(|it| it.split('`').next()) {
        page += &format!("\n## {name}\n\n{}", markdown(&[name]));
    }
    assert_current("docs/reference/commands.md", &page);
}
