//! `tfwasm docs`.

use serde_json::json;

use crate::fixtures::{Folder, assert_contains, guest, schema, texts};
use crate::support::{Cli, TFWASM_RANDOM, Workspace, random_plugins, repository};

const DOCS: [&str; 2] = ["docs", "demo.wasm"];

/// The contents of each fence of Terraform code.
fn examples(page: &str) -> impl Iterator<Item = &str> {
    let fences = page.split("```terraform\n").skip(1);
    fences.map(|rest| rest.split_once("\n```").unwrap().0)
}

#[test]
fn the_committed_reference_is_current() {
    let folder = Folder::new();
    // Outside a project, this also needs no --builtin.
    let run = folder.run(&["docs"]).ok();
    assert_contains(&run.stderr, &["Using the built-in random guest"]);
    folder.line("docs --builtin=pki --out pki").ok();
    for (guest, fresh, path) in [
        ("random", "docs", "docs/reference/random"),
        ("pki", "pki", "docs/reference/pki"),
    ] {
        let [fresh, committed] = [folder.path(fresh), repository().join(path)].map(|it| texts(&it));
        let mut names = fresh.keys().chain(committed.keys());
        if let Some(name) = names.find(|name| fresh.get(*name) != committed.get(*name)) {
            panic!(
                "{path}/{name} is out of date. To refresh it, run:\n\n    cargo run --release -- docs --builtin={guest} --out {path}"
            );
        }
    }
}

#[test]
fn the_examples_of_the_reference_are_valid() {
    let workspace = Workspace::new(Cli::terraform());
    let mut modules = String::new();
    for (number, page) in texts(&repository().join("docs/reference/random"))
        .values()
        .enumerate()
    {
        let example = examples(page).next().unwrap();
        workspace.write(&format!("{number}/main.tf"), example);
        if !example.contains("required_providers") {
            let required =
                format!("required_providers {{ random = {{ source = {TFWASM_RANDOM:?} }} }}");
            workspace.write(
                &format!("{number}/providers.tf"),
                format!("terraform {{\n{required}\n}}"),
            );
        }
        let variables = example
            .lines()
            .filter_map(|line| line.strip_prefix("variable \"")?.split('"').next());
        let unknowns = String::from_iter(variables.map(|name| format!("{name} = timestamp()\n")));
        modules += &format!("module \"page{number}\" {{\nsource = \"./{number}\"\n{unknowns}}}\n");
    }
    workspace.config(&modules);
    workspace.init(&[random_plugins()]);
    workspace.validate().ok();
}

#[test]
fn pages_are_laid_out_as_the_registry_expects() {
    let folder = Folder::with_schema(&json!({
        "name": "demo",
        "version": "1.0.0",
        "resources": {"demo": {}, "demo_": {}, "demo_a": {}, "demo_b": {}, "b": {}},
        "data_sources": {"demo_a": {}},
        "ephemeral_resources": {"demo_a": {}},
        "functions": {"demo_a": {"returns": "bool"}},
    }));
    folder
        .run(
            &[
                &DOCS[..],
                &["--out", "a/b", "--source", "example.com/team/names"],
            ]
            .concat(),
        )
        .ok();
    let pages = [
        "data-sources/a.md",
        "ephemeral-resources/a.md",
        "functions/demo_a.md",
        "index.md",
        "resources/a.md",
        "resources/b.md",
        "resources/demo.md",
        "resources/demo_.md",
        "resources/demo_b.md",
    ];
    assert_eq!(folder.files("a/b"), pages);
    assert_contains(
        &folder.read("a/b/index.md"),
        &[
            "source = \"example.com/team/names\"",
            "It has no attributes",
            "[`demo_b`](resources/demo_b.md)",
        ],
    );
}

#[test]
fn a_page_has_the_example_the_rules_the_nested_sections_and_the_import() {
    let schema = serde_json::from_str(include_str!("pages/schema.json")).unwrap();
    let folder = Folder::with_schema(&schema);
    folder.run(&DOCS).ok();
    assert_eq!(
        folder.read("docs/resources/gate.md"),
        include_str!("pages/gate.md")
    );
    assert_eq!(
        folder.read("docs/functions/open.md"),
        include_str!("pages/open.md")
    );
}

#[test]
fn a_guests_text_stays_text() {
    let text = "a: \"b\" \\\n---\n<script>c</script> `<img src=d>` \u{1b}[2J\n````\n<open>";
    let folder = Folder::with_schema(&json!({
        "name": "demo",
        "version": "1.0.0",
        "description": text,
        "resources": {"demo_a": {
            "description": text,
            "deprecated": text,
            "example": "```\n<open>\n```",
            "import": {"description": text, "examples": ["it's ${x} $(y)", text]},
            "attributes": {
                "a": {"type": "string", "default": text, "description": text, "deprecated": text},
                "b": {"type": ["object", {text: "bool"}], "optional": true},
            },
        }},
        "functions": {"f": {
            "summary": text,
            "deprecated": text,
            "parameters": [{"name": "p", "type": "string", "description": text}],
            "returns": "bool",
        }},
    }));
    folder.run(&DOCS).ok();
    for (name, page) in texts(&folder.path("docs")) {
        assert!(!page.contains('\x1b'), "{name}:\n{page}");
        let description = r#"description: "a: \"b\" \\ --- \u003cscript>c\u003c/script> `\u003cimg src=d>` \\u{1b}[2J ```` \u003copen>""#;
        assert_eq!(
            page.lines()
                .skip(if name == "index.md" { 3 } else { 4 })
                .take(2)
                .collect::<Vec<_>>(),
            [description, "---"]
        );

        let mut open_fence = None;
        for line in page.lines().map(str::trim) {
            let ticks = line.len() - line.trim_start_matches('`').len();
            match open_fence {
                Some(length) if ticks >= length => open_fence = None,
                Some(_) => {}
                None if ticks >= 3 && !line[ticks..].contains('`') => open_fence = Some(ticks),
                None => {
                    let line = line.replace("<code>", "").replace("</code>", "");
                    assert!(!line.contains('<'), "{name} has HTML in {line:?}");
                }
            }
        }
        assert_eq!(open_fence, None, "{name}:\n{page}");
    }
    assert_contains(
        &folder.read("docs/resources/a.md"),
        &[
            "````terraform\n```\n<open>\n```\n````\n",
            "id = \"it's $${x} $(y)\"\n",
            "```shell\nterraform import demo_a.example 'it'\\''s ${x} $(y)'\n```\n",
        ],
    );
}

#[test]
fn terraform_reads_an_example_value_as_the_guest_gave_it() {
    let value = json!({"for": "\" \\ ${a} %{b} $${c} $$${d} %%{e} $ \n\t\r\u{202e} é", "a b": "", "1": "x"});
    let mut schema = schema("demo");
    schema["resources"]["demo_value"]["attributes"]["input"] =
        json!({"type": ["map", "string"], "required": true, "examples": [value]});
    let folder = Folder::with_schema(&schema);
    folder.run(&DOCS).ok();
    folder
        .run(&["install", "demo.wasm", "--dir", "plugins"])
        .ok();

    let workspace = Workspace::new(Cli::terraform());
    for (page, file) in [
        ("index.md", "providers.tf"),
        ("resources/value.md", "main.tf"),
    ] {
        let page = folder.read(&format!("docs/{page}"));
        workspace.write(file, examples(&page).next().unwrap());
    }
    workspace.write(
        "outputs.tf",
        r#"output "input" { value = demo_value.example.input }"#,
    );
    workspace.init(&[&folder.path("plugins")]);
    assert_eq!(*workspace.apply().output("input"), value);
}

#[test]
fn only_its_own_stale_pages_are_removed() {
    let folder = Folder::with_demo();
    folder.run(&DOCS).ok();
    folder.write(
        "docs/resources/copy.md",
        folder.read("docs/resources/value.md"),
    );
    folder.write("docs/resources/notes.md", "Mine.");
    folder.write("docs/resources/images/a.png", [0xff]);
    folder.write("docs/guides/start.md", "Mine.");
    // As Git checks it out on Windows.
    let page = "docs/data-sources/value.md";
    folder.write(page, folder.read(page).replace('\n', "\r\n"));

    let renamed = json!({"name": "demo", "version": "2.0.0", "resources": {"demo_new": {}}});
    folder.write("demo.wasm", guest(&renamed, ""));
    let run = folder.run(&DOCS).ok();
    assert_contains(
        &run.stderr,
        &["Removed the stale page docs/resources/value.md"],
    );
    assert_contains(&folder.read("docs/index.md"), &["demo_new"]);
    let left = [
        "guides/start.md",
        "index.md",
        "resources/copy.md",
        "resources/images/a.png",
        "resources/new.md",
        "resources/notes.md",
    ];
    assert_eq!(folder.files("docs"), left);
}

#[test]
#[cfg(unix)]
fn a_file_or_a_link_that_it_did_not_write_is_kept_with_a_warning() {
    let folder = Folder::with_demo();
    folder.write("docs/index.md", "Mine.");
    std::fs::create_dir(folder.path("docs/resources")).unwrap();
    let link = folder.path("docs/resources/value.md");
    std::os::unix::fs::symlink("../../elsewhere.md", &link).unwrap();

    let run = folder.run(&DOCS).ok();
    assert_contains(
        &run.stderr,
        &[
            "warning: kept docs/index.md",
            "warning: kept docs/resources/value.md",
            "Wrote 1 page in",
        ],
    );
    assert_eq!(folder.read("docs/index.md"), "Mine.");
    assert!(link.is_symlink() && !link.exists());
}

#[test]
fn the_pages_of_another_guest_are_kept() {
    let folder = Folder::with_demo();
    folder.run(&DOCS).ok();
    let before = texts(&folder.path("docs"));
    folder.write(
        "other.wasm",
        guest(&json!({"name": "other", "version": "1.0.0"}), ""),
    );
    folder.run(&["docs", "other.wasm"]).ok();
    assert_eq!(texts(&folder.path("docs")), before);
}
