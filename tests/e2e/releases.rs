//! What each release wrote still opens, and its seeds give what they gave.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use tfwasm_lifecycle::Private;

use crate::support::{
    Action, Cli, Run, State, Workspace, each_cli, install, random_plugins, repository, tfwasm,
};

each_cli!([terraform, tofu] its_state_is_kept_whole);
each_cli!(
    its_seeds_give_the_same_results,
    its_rebuilt_guest_keeps_its_state_and_result,
    a_guest_of_revision_2_updates_as_it_did,
);

pub struct Release {
    number: u32,
    /// How many seeded resources and data sources `random/` has.
    seeded: usize,
    guest: &'static str,
    /// The name of one of that guest's cases.
    case: &'static str,
}

pub const RELEASES: [Release; 2] = [
    Release {
        number: 1,
        seeded: 18,
        guest: "first",
        case: "the length has bounds",
    },
    Release {
        number: 2,
        seeded: 8,
        guest: "second",
        case: "only a smaller size replaces",
    },
];

const STATE: &str = "terraform.tfstate";

impl Release {
    fn path(&self, path: &str) -> PathBuf {
        repository().join(format!("tests/release-{}/{path}", self.number))
    }

    fn state(&self, path: &str) -> State {
        State::parse(&fs::read_to_string(self.path(path)).unwrap())
    }

    /// Puts the recorded state of a folder into the workspace.
    fn restore(&self, folder: &str, workspace: &Workspace) -> State {
        workspace.write(STATE, fs::read(self.path(folder).join(STATE)).unwrap());
        workspace.state()
    }

    fn random(&self, cli: &Cli) -> Workspace {
        let workspace = Workspace::new(cli);
        workspace.copy_config(&self.path("random"));
        workspace.init(&[random_plugins()]);
        workspace
    }

    /// A copy of the guest's project, after the step that its refusal names.
    pub fn rebuilt(&self) -> &'static Path {
        static FOLDERS: [OnceLock<PathBuf>; 2] = [const { OnceLock::new() }; 2];
        FOLDERS[self.number as usize - 1].get_or_init(|| {
            let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(self.guest);
            fs::create_dir_all(&folder).unwrap();
            let wasm = format!("{}.wasm", self.guest);
            for file in ["tfwasm.toml", "cases.hcl", "main.c", &wasm] {
                fs::copy(self.path("guest").join(file), folder.join(file)).unwrap();
            }
            let run = |command| Run::of(tfwasm().arg(command).current_dir(&folder));
            let refusal = run("inspect").failed();
            assert!(
                refusal
                    .text()
                    .contains("tfwasm runs only revision 3. Run `tfwasm build`"),
                "{refusal}"
            );
            run("build").ok();
            folder
        })
    }

    fn guest(&self, cli: &Cli) -> Workspace {
        let workspace = Workspace::new(cli);
        let plugins = workspace.path().join("plugins");
        let wasm = self.rebuilt().join(format!("{}.wasm", self.guest));
        install(&[&wasm], &plugins);
        workspace.copy_config(&self.path("guest"));
        workspace.init(&[&plugins]);
        workspace
    }
}

/// A later release may add attributes.
#[track_caller]
fn assert_same_attributes(recorded: &State, now: &State, address: &str) {
    for (name, value) in recorded.get(address).as_object().unwrap() {
        assert_eq!(&now.get(address)[name], value, "{address}.{name}");
    }
}

fn private(instance: &serde_json::Value) -> Private {
    let bytes = BASE64_STANDARD.decode(instance["private"].as_str().unwrap_or_default());
    Private::decode(&bytes.unwrap()).unwrap()
}

fn its_state_is_kept_whole(cli: &Cli) {
    for release in &RELEASES {
        let workspace = release.random(cli);
        let before = release.restore("random", &workspace);
        for (address, change) in workspace.plan_with(&["-refresh=false"]).changes {
            // With no refresh to end an adoption, this CLI gets an update that keeps the value.
            if cli.carries_seeds() && address.ends_with(".imported") {
                assert_eq!(change.before["result"], change.after["result"], "{address}");
                continue;
            }
            assert_eq!(change.before, change.after, "{address}");
            // Only a refresh tells release 1's state that `base64_url` is sensitive.
            let may_update = release.number == 1 && address.starts_with("random_bytes.");
            assert!(change.action == Action::NoOp || may_update, "{address}");
        }
        workspace.plan().assert_empty();
        let after = workspace.apply();
        for (address, instance) in &before.instances {
            assert_same_attributes(&before, &after, address);
            // The end of an adoption is noted there.
            if !address.ends_with(".imported") {
                let now = &after.instances[address];
                assert_eq!(private(now), private(instance), "{address}");
            }
            if address.starts_with("random_bytes.") {
                let standard = before.text(address, "base64").trim_end_matches('=');
                let safe = standard.replace('+', "-").replace('/', "_");
                assert_eq!(after.text(address, "base64_url"), safe);
            }
        }
    }
}

fn its_seeds_give_the_same_results(cli: &Cli) {
    for release in &RELEASES {
        let before = release.state("random/terraform.tfstate");
        let now = release.random(cli).apply();
        let is_seeded =
            |address: &&String| address.contains("seeded") || address.starts_with("data.");
        let seeded: Vec<_> = before.instances.keys().filter(is_seeded).collect();
        assert_eq!(seeded.len(), release.seeded);
        for address in seeded {
            assert_same_attributes(&before, &now, address);
        }
        assert_eq!(now.output("functions"), before.output("functions"));
    }
}

fn its_rebuilt_guest_keeps_its_state_and_result(cli: &Cli) {
    for release in &RELEASES {
        let workspace = release.guest(cli);
        let now = workspace.apply();
        let before = release.restore("guest", &workspace);
        assert_eq!(now.output("result"), before.output("result"));
        workspace.assert_settled();
    }
}

/// The new holder's token comes from the stored seed, and the plan hook withdraws the replace.
fn a_guest_of_revision_2_updates_as_it_did(cli: &Cli) {
    let release = &RELEASES[1];
    let workspace = release.guest(cli);
    release.restore("guest", &workspace);
    workspace.var("holders", r#"["api", "db", "web"]"#);
    workspace.var("size", "3");
    let plan = workspace.plan();
    let (recorded, now) = (
        release.state("guest/updated.tfstate"),
        workspace.apply_plan(&plan),
    );
    assert_eq!(recorded.instances.len(), 2);
    for address in recorded.instances.keys() {
        assert_eq!(plan.change(address).action, Action::Update, "{address}");
        assert_same_attributes(&recorded, &now, address);
    }
}

#[test]
fn its_project_and_cases_pass() {
    for release in &RELEASES {
        let mut test = tfwasm();
        test.args(["test", "--runs", "5"]);
        let run = Run::of(test.current_dir(release.rebuilt())).ok();
        assert!(run.text().contains(release.case), "{run}");
    }
}
