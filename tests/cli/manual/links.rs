//! Relative links and their anchors. Links to the web would need the network.

use std::path::Path;

use crate::fixtures::Folder;
use crate::support::markdown::{Page, pages};

fn leads_somewhere(from: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => from.to_owned(),
        _ => from.with_file_name(file),
    };
    match anchor {
        "" => target.exists(),
        _ => target.is_file() && Page::read(&target).anchors.contains(anchor),
    }
}

fn broken_links(page: &Page) -> Vec<&str> {
    let links = page.links.iter().map(String::as_str);
    Vec::from_iter(links.filter(|it| !it.contains("://") && !leads_somewhere(&page.path, it)))
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = String::new();
    for page in pages("") {
        for link in broken_links(&page) {
            broken += &format!("{}: {link}\n", page.path.display());
        }
    }
    assert!(broken.is_empty(), "these lead nowhere:\n{broken}");
}

#[test]
fn a_missing_file_or_anchor_is_found() {
    let folder = Folder::new();
    folder.write("b.md", "# A `b`, c\n# Same\n# Same\n```\n# code\n```\n");
    folder.write(
        "a.md",
        "# Own\n[1](#own) [2](b.md#a-b-c) [3](b.md#same-1) [4](https://example.com)
         [5](c.md) [6](#same) [7](b.md#code)",
    );
    let page = Page::read(&folder.path("a.md"));
    assert_eq!(broken_links(&page), ["c.md", "#same", "b.md#code"]);
}
