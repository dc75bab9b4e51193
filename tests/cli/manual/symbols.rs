//! Each SDK's table of symbols, from its declarations and their comments.
//!
//! Formatters fix the layout of these sources, so patterns on lines will do in place of five parsers.

use std::fs;

use regex_lite::Regex;

use super::assert_current;
use crate::support::repository;

struct Sdk {
    folder: &'static str,
    title: &'static str,
    /// The path of a source, with `*` for each of `files`.
    path: &'static str,
    files: &'static str,
    /// The file that names what is public, and the names that are public through those.
    exports: Option<(&'static str, &'static str)>,
    /// An unindented declaration. The first group that matches is its name.
    item: &'static str,
    /// A declaration within an item.
    member: &'static str,
    /// What follows a signature, and is left out but for the group `name`.
    body: &'static str,
}

const SDKS: [Sdk; 5] = [
    Sdk {
        folder: "rust",
        title: "Rust",
        path: "src/*.rs",
        files: "guest wire resource function object attribute context stream plan diagnostic value number typed",
        exports: Some(("src/lib.rs", "")),
        item: r"^(?:pub (?:struct|enum|trait|type)|macro_rules!) (\w+)|^impl(?:<.*?>)? (\w+)(?:<.*>)? \{",
        // The last are the methods that a macro makes of a list.
        member: r"^    (pub (const )?fn |pub \w+:|[A-Z]\w*[,(]|    [a-z_]+(\(\w+: .*\))?,$)",
        body: r"( \{.*|[,;])$",
    },
    Sdk {
        folder: "python",
        title: "Python",
        path: "tfwasm/_*.py",
        files: "guest resource schema context stream values",
        exports: Some(("tfwasm/__init__.py", "Options ManagedOptions Signature")),
        item: r"^(?:class|def|type) (\w+)|^([A-Z]+): ",
        member: r"^    (def (__init__|[a-z])|[a-z]\w*: |    self\.[a-z]\w* = )",
        body: r":$|^(?<name>self\.\w+) = .*",
    },
    Sdk {
        folder: "js",
        title: "JavaScript",
        path: "src/*.ts",
        files: "guest schema context stream values",
        exports: Some((
            "src/index.ts",
            "Hooks ManagedHooks FunctionBody Documented ResourceSchema FunctionSchema",
        )),
        item: r"^(?:export )?(?:class|function|interface|type|const) (\w+)",
        member: r"^  (readonly )?\w+\??[:(<]|^    \w+\??(: .*|\(.*\): \w+);$",
        body: r"( \{|;| =)$",
    },
    Sdk {
        folder: "go",
        title: "Go",
        path: "*.go",
        files: "guest schema context calls stream value number testing",
        exports: None,
        item: r"^(?:type|func|func \(\w+ \*?[A-Z]\w*\)) ([A-Z]\w*)|^(const|var) \($",
        member: r"^\t[A-Z]\w*[ ,]",
        body: r" (\{( .*)?|`json.*)$",
    },
    Sdk {
        folder: "c",
        title: "C",
        path: "*.h",
        files: "tfwasm",
        exports: None,
        item: r"^(?:typedef|extern|#define TF_|[\w() *]+\btf_\w+\()()",
        member: r"^  +(\w|\} \w)",
        body: r"( \{|[,;])$",
    },
];

/// The lines of the declaration that starts here, which ends once its brackets are closed.
fn declaration<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    let mut depth = 0;
    let last = lines.iter().position(|line| {
        depth += line.matches(['(', '[']).count();
        depth -= line.matches([')', ']']).count().min(depth);
        depth == 0 || line.ends_with(" (") && !line.contains('=')
    });
    &lines[..=last.unwrap()]
}

/// The comment above a declaration, or the docstring below it.
fn comment(above: &[&str], below: &[&str]) -> String {
    let below = below.join("\n");
    if let Some(docstring) = below.trim_start().strip_prefix("\"\"\"") {
        return docstring.split("\"\"\"").next().unwrap().to_owned();
    }
    let above = above.iter().rev().map(|line| line.trim());
    let above = above.filter(|it| !it.starts_with("#[") && !it.contains("NOLINT"));
    let mut lines = Vec::from_iter(above.take_while(|it| it.starts_with(['/', '*'])));
    lines.reverse();
    Vec::from_iter(lines.iter().map(|it| it.trim_matches(['/', '*']))).join("\n")
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace())
        .join(" ")
        .replace('|', "\\|")
}

impl Sdk {
    fn read(&self, file: &str) -> String {
        let folder = repository().join("guests/sdk").join(self.folder);
        fs::read_to_string(folder.join(file)).unwrap()
    }

    fn is_public(&self, name: &str) -> bool {
        self.exports.is_none_or(|(file, more)| {
            let names = self.read(file) + " " + more;
            (names.split(|it: char| !it.is_alphanumeric() && it != '_')).any(|it| it == name)
        })
    }

    fn rows(&self, source: &str) -> String {
        let [item, member, body, rustdoc_link] = [
            self.item,
            self.member,
            self.body,
            r"\[(`[^`]+`)\](\([^)]*\))?",
        ]
        .map(|it| Regex::new(it).unwrap());
        let lines = Vec::from_iter(source.lines());
        let (mut rows, mut is_inside, mut next) = (String::new(), false, 0);
        while let Some(line) = lines.get(next) {
            let (above, rest) = lines.split_at(next);
            let name = item
                .captures(line)
                .and_then(|it| it.iter().skip(1).flatten().next());
            if let Some(name) = name {
                is_inside = self.is_public(name.as_str());
            } else if line.starts_with(char::is_alphabetic) {
                is_inside = false;
            }
            let mut attributes = above.iter().rev().take_while(|it| it.contains("#["));
            let is_shown = is_inside && !attributes.any(|it| it.contains("doc(hidden)"));
            if !is_shown || name.is_none() && !member.is_match(line) {
                next += 1;
                continue;
            }
            let declared = declaration(rest);
            next += declared.len();
            let mut text = one_line(&declared.join(" "))
                .replace("( ", "(")
                .replace(", )", ")")
                .replace(" )", ")");
            let mut meaning = comment(above, &lines[next..]);
            if let Some((code, remark)) = text.clone().split_once(" // ") {
                (text, meaning) = (code.to_owned(), remark.to_owned());
            }
            // C names a type after its members.
            if text.starts_with("typedef") && text.ends_with('{') && !text.contains("tf_") {
                let end = rest.iter().find(|it| it.starts_with('}')).unwrap();
                text = text.replace('{', &end[2..]);
            }
            let symbol = format!("`{}`", body.replace(&text, "$name"));
            let symbol = if name.is_some() {
                format!("**{symbol}**")
            } else {
                format!("&emsp;{symbol}")
            };
            let meaning = one_line(meaning.split("```").next().unwrap());
            rows += &format!(
                "| {symbol} | {} |\n",
                rustdoc_link.replace_all(&meaning, "$1")
            );
        }
        rows
    }
}

#[test]
fn the_symbol_tables_are_current() {
    for sdk in SDKS {
        let mut page = format!(
            "# Symbols of the {} SDK\n\nSee also [the SDKs](../sdks.md) and [the contract](../contract.md).\n",
            sdk.title
        );
        for file in sdk.files.split(' ').map(|it| sdk.path.replace('*', it)) {
            let rows = sdk.rows(&sdk.read(&file));
            assert!(!rows.is_empty(), "{file} has no symbols");
            page += &format!("\n## `{file}`\n\n| Symbol | Meaning |\n|---|---|\n{rows}");
        }
        assert_current(
            &format!("docs/reference/guests/symbols/{}.md", sdk.folder),
            &page,
        );
    }
}
