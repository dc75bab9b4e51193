//! `docs/guides/secrets.md` and `docs/guides/emergencies.md`, as they are printed, against a real PostgreSQL.

mod examples;
pub mod page;

use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use self::page::{Shell, blocks};
use crate::catalog::SECRET;
use crate::postgres::Postgres;
use crate::secret_check::CHECKS;
use crate::support::{AGE_KEYS, Cli, each_cli, named_folder, postgresql_plugins, random_plugins};

each_cli!(
    a_team_gets_out_of_each_emergency,
    a_derived_password_comes_over_after_a_leak,
    the_key_comes_from_an_ephemeral_resource,
    a_provider_logs_in_with_the_secret,
    a_module_holds_the_pair_and_a_new_version_triggers_a_replace,
);

const START: &str = "secrets.md#Make a sealed password";
const JOBS: &str = "secrets.md#Plan and apply jobs";
const LEAKED: &str = "emergencies.md#The password leaked";
const STATE: &str = "terraform.tfstate";
const PROVIDERS: [(&str, &str); 2] = [
    ("random", "terraform.local/tfwasm/random"),
    ("postgresql", "cyrilgdn/postgresql"),
];

struct Team {
    shell: Shell,
    database: Postgres,
    plugins: PathBuf,
    /// The last one works, and no other.
    passwords: Vec<String>,
}

impl Team {
    /// Has keys, and the guide's configuration after that edit.
    fn new(cli: &Cli, new_age: bool, edit: impl Fn(String) -> String) -> Self {
        let age = new_age.then(|| named_folder("TFWASM_NEW_AGE"));
        let (shell, database) = (Shell::new(cli, age.as_deref()), Postgres::start("admin"));
        let plugins = postgresql_plugins(shell.0.path());
        shell.run(&blocks(START, "sh")[0]);
        assert_eq!(
            shell.0.read("recipients.txt").starts_with("age1pq1"),
            new_age
        );
        shell.0.require(&PROVIDERS);
        shell.0.config(&edit(blocks(START, "hcl").remove(0)));
        shell.0.init(&[random_plugins(), &plugins]);
        database.serve(&shell.0, "admin");
        Self {
            shell,
            database,
            plugins,
            passwords: Vec::new(),
        }
    }

    /// Runs each block, and says whether the password is new.
    #[track_caller]
    fn follow(&mut self, section: &str) -> bool {
        // A keeper is the time, to the second.
        sleep(Duration::from_secs(1));
        for block in blocks(section, "sh") {
            self.shell
                .try_run(&block, self.passwords.last().map_or("", String::as_str))
                .ok();
        }
        self.check()
    }

    #[track_caller]
    fn check(&mut self) -> bool {
        let opened = blocks("emergencies.md#Someone needs the password", "sh");
        let password = self.shell.run(&opened[0]);
        assert_eq!(self.shell.run(&opened[1]), password);
        self.shell.run("tfwasm audit terraform.tfstate");
        let is_new = self.passwords.last() != Some(&password);
        self.passwords.extend(is_new.then_some(password));
        for (age, password) in self.passwords.iter().rev().enumerate() {
            assert_eq!(self.database.log_in("shop", password).success(), age == 0);
            assert!(!self.shell.0.read(STATE).contains(password));
        }
        is_new
    }
}

fn a_team_gets_out_of_each_emergency(cli: &Cli) {
    let mut team = Team::new(cli, false, |it| it);
    assert!(team.follow(JOBS));
    let backup = [STATE, "rotation.auto.tfvars"].map(|file| (file, team.shell.0.read(file)));
    assert!(team.follow(LEAKED));

    backup
        .iter()
        .for_each(|(file, text)| team.shell.0.write(file, text));
    team.shell.run("terraform plan -detailed-exitcode");
    assert!(team.follow("emergencies.md#A backup of the state was restored"));

    let leaver = &AGE_KEYS[0];
    team.shell.run(&format!("export LEAVER={}; printf '\\n# a colleague\\n%s\\n' $LEAVER >> recipients.txt; terraform apply", leaver.recipient));
    assert!(!team.check());
    let listed = team
        .shell
        .run(&blocks("emergencies.md#Someone leaves", "sh")[0]);
    assert_eq!(listed, "random_sealed_password.db\n");
    assert!(team.follow("emergencies.md#Someone leaves"));
    leaver
        .open(&team.shell.run("terraform output -raw sealed_password"))
        .failed();

    let lost = "emergencies.md#The key is lost";
    team.shell.run("export OLD=$(age-keygen -y key.txt)");
    assert!(!team.follow(lost));
    team.shell.run("export OLD=$(age-keygen -y key.txt)");
    team.shell.run(&blocks(lost, "sh")[0]);
    assert!(team.follow(LEAKED));
    let spare = team
        .shell
        .run("terraform output -raw sealed_password | age -d -i break-glass.txt");
    assert_eq!(team.passwords.last(), Some(&spare));

    team.shell
        .run("terraform plan -out tfplan -var rotation=down");
    team.shell
        .try_run(
            "PGHOST=$PWD/nothing PGCONNECT_TIMEOUT=1 terraform apply tfplan",
            "",
        )
        .failed();
    team.database.log_in("shop", &spare).ok();
    assert!(team.follow(LEAKED));

    team.shell.run("rm terraform.tfstate*");
    assert!(!team.follow("emergencies.md#The state is lost"));
}

fn a_derived_password_comes_over_after_a_leak(cli: &Cli) {
    let check = CHECKS[0];
    let mut team = Team::new(cli, true, |_| {
        format!(
            r#"provider "random" {{
                 secret       = "{SECRET}"
                 secret_check = "{check}"
               }}
               ephemeral "random_password" "db" {{
                 seed    = "orders-database/1"
                 length  = 32
               }}
               resource "postgresql_role" "app" {{
                 name                = "shop"
                 login               = true
                 password_wo         = ephemeral.random_password.db.result
                 password_wo_version = 1
               }}"#
        )
    });
    team.shell
        .run(&format!("terraform apply; export SECRET_CHECK={check}"));
    let call = &blocks("emergencies.md#Someone needs a derived password", "sh")[0];
    team.passwords.push(
        team.shell
            .try_run(call, SECRET)
            .ok()
            .stdout
            .trim_end()
            .to_owned(),
    );
    team.database.log_in("shop", &team.passwords[0]).ok();
    team.shell.0.config(&blocks(START, "hcl")[0]);
    assert!(!team.follow("emergencies.md#The provider's `secret` leaked"));
    assert!(team.follow("secrets.md#Rotate"));

    team.shell
        .run(&format!("echo {} >> recipients.txt", AGE_KEYS[0].recipient));
    let mixed = team.shell.try_run("terraform plan", "").failed().text();
    assert!(
        mixed.contains("Line 3 of `seal_to[0]` is a classic one") && mixed.contains("-pq=false"),
        "{mixed}"
    );
}

fn the_key_comes_from_an_ephemeral_resource(cli: &Cli) {
    let vault = blocks("secrets.md#The key from a vault or a KMS", "hcl")[0]
        .replace("aws_secretsmanager_secret_version", "random_unsealed")
        .replace("secret_id =", "provider = random.vault\n sealed =")
        .replace(r#""terraform/age-identity""#, r#"file("key.age")"#)
        .replace("secret_string", "value");
    let mut team = Team::new(cli, false, |config| {
        let own = config.replace(
            "seal_to      = [file(\"recipients.txt\")]",
            "alias = \"vault\"",
        );
        own + &vault
    });
    team.shell
        .run("age -a -r $(age-keygen -y break-glass.txt) key.txt > key.age");
    team.shell
        .run("export TF_VAR_age_identity=$(cat break-glass.txt)");
    assert!(team.follow(JOBS));
    team.shell.run("echo 'rotation = 2' > rotation.auto.tfvars");
    assert!(team.follow(JOBS));
}

fn a_provider_logs_in_with_the_secret(cli: &Cli) {
    let section = "secrets.md#A provider that logs in with the secret";
    let login =
        blocks(section, "hcl")[0].replace("alias ", "host = \"\"\n superuser = false\n alias ");
    let user = "data \"postgresql_schemas\" \"all\" {\n provider = postgresql.shop\n database = \"postgres\"\n}";
    let mut team = Team::new(cli, false, |config| config + &login + user);
    assert!(team.follow(section));
    team.shell
        .run(&format!("echo {} >> recipients.txt", AGE_KEYS[0].recipient));
    let refused = team.shell.try_run("terraform plan", "").failed().text();
    assert!(
        refused.contains("authentication failed")
            && refused.contains("-target=random_sealed_password."),
        "{refused}"
    );
    assert!(!team.follow(section));
    team.shell.run("echo 'rotation = 2' > rotation.auto.tfvars");
    assert!(team.follow(section));
}

fn a_module_holds_the_pair_and_a_new_version_triggers_a_replace(cli: &Cli) {
    let lifecycle = &blocks("secrets.md#AWS Secrets Manager", "hcl")[0];
    let mut team = Team::new(cli, false, |config| {
        config.replace(
            "login               = true",
            &format!("login = true\n{lifecycle}"),
        )
    });
    let workspace = &team.shell.0;
    workspace.write(
        "role/main.tf",
        &blocks("secrets.md#Hundreds of secrets", "hcl")[0],
    );
    workspace.write("role/providers.tf", workspace.read("providers.tf"));
    workspace.write("roles.tf", "module \"role\" {\n source = \"./role\"\n for_each = toset([\"a\", \"b\"])\n name = each.key\n}");
    workspace.init(&[random_plugins(), &team.plugins]);
    assert!(team.follow(JOBS));
    let file = team
        .shell
        .0
        .state()
        .get(r#"module.role["b"].random_sealed_password.this"#)["sealed"]["result"]
        .as_str()
        .unwrap()
        .to_owned();
    team.database
        .log_in(
            "b",
            &team
                .shell
                .run(&format!("echo '{file}' | age -d -i key.txt")),
        )
        .ok();
    let plan = team.shell.run("terraform plan -var rotation=2");
    assert!(
        plan.contains(
            "postgresql_role.app will be replaced due to changes in replace_triggered_by"
        ),
        "{plan}"
    );
}
