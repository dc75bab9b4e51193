//! `examples/database-roles` against a real PostgreSQL.

use time::Duration;

use crate::expiry::make_due;
use crate::leaks::{reveals, unpack};
use crate::postgres::Postgres;
use crate::support::{
    AGE_KEYS, AgeKey, Cli, Workspace, each_cli, postgresql_plugins, random_plugins, repository,
};

each_cli!([terraform, tofu] one_role_can_always_log_in_and_no_retired_password_can);

struct Team {
    workspace: Workspace,
    database: Postgres,
    /// The key of the job that applies.
    identity: String,
    /// Each user and password that the example has given out.
    issued: Vec<(String, String)>,
}

impl Team {
    /// Plans with no key and applies with it, and checks that exactly the last two passwords work. Says whether there is a new one.
    #[track_caller]
    fn apply(&mut self, key: &AgeKey) -> bool {
        self.workspace.var("age_identity", "");
        let plan = self.workspace.plan();
        self.workspace.var("age_identity", &self.identity);
        let state = self.workspace.apply_plan(&plan);
        let text = |name| state.output(name).as_str().unwrap();
        let login = (
            text("user").to_owned(),
            key.open(text("sealed_password")).ok().stdout,
        );
        let is_new = self.issued.last() != Some(&login);
        self.issued.extend(is_new.then_some(login));
        for (age, (user, password)) in self.issued.iter().rev().enumerate() {
            assert_eq!(
                self.database.log_in(user, password).success(),
                age < 2,
                "{age} rotations ago"
            );
            assert!(!reveals(state.json.to_string().as_bytes(), password));
            assert!(!reveals(&unpack(&plan.file), password));
        }
        is_new
    }
}

fn one_role_can_always_log_in_and_no_retired_password_can(cli: &Cli) {
    let ([key, next_key], database) = (&AGE_KEYS, Postgres::start("admin's password"));
    let workspace = Workspace::new(cli);
    workspace.copy_config(&repository().join("examples/database-roles"));
    workspace.init(&[random_plugins(), &postgresql_plugins(workspace.path())]);
    database.serve(&workspace, "admin's password");
    workspace.var("recipients", &key.list());
    let mut team = Team {
        workspace,
        database,
        identity: key.identity.to_owned(),
        issued: Vec::new(),
    };
    assert!(team.apply(key));

    make_due(
        &team.workspace,
        "random_rotation.database",
        Duration::days(-1),
    );
    assert!(team.apply(key));

    let run = team
        .workspace
        .try_plan(&["-replace=random_rotation.database"])
        .failed();
    run.assert_error(
        "random_rotation.database",
        &["cannot be replaced", "`triggers`"],
    );
    team.workspace.var("rotate", "leak");
    // An apply that has no key fails, and the next one sends the password that it made.
    team.workspace.var("age_identity", "");
    let run = team.workspace.try_apply(&[]).failed();
    run.assert_error("", &["has no `age_identity`"]);
    let (user, password) = team.issued.last().unwrap();
    team.database.log_in(user, password).ok();
    assert!(team.apply(key));

    team.identity = format!("{}\n{}", key.identity, next_key.identity);
    team.workspace.var("recipients", &next_key.list());
    assert!(!team.apply(next_key));
    team.identity = next_key.identity.to_owned();
    let (user, password) = team.issued.pop().unwrap();
    team.workspace.var(
        "renew",
        &format!("{{ {} = \"leak\" }}", user.trim_start_matches("app_")),
    );
    assert!(team.apply(next_key));
    team.database.log_in(&user, &password).failed();
    team.workspace.var("age_identity", "");
    team.workspace.assert_settled();
}
