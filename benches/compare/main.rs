//! Runs tfwasm and hashicorp/random 3.9.0 in turn under real Terraform, and prints medians and
//! ratios. Arguments choose sections: `start`, `one`, `many`, `empty`, `apply`, `scale`, `sealing`,
//! `templates`, `garbage`, `values`, `leaves`, `rsa`, `audit`, `memory`, `diff`, `libraries`, and `loop`, which is an author's.

#[path = "../../tests/support/mod.rs"]
mod support;

mod audit;
mod author;
mod contender;
mod guests;
mod memory;
mod pki;
#[path = "../../tests/protocol/plugin.rs"]
mod plugin;
mod probe;
mod room;
mod sealing;
mod table;

use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use contender::{Contender, Project};
use guests::Built;
use support::{Cli, Identity};
use table::{Table, Unit, medians};

const ALL: [Contender; 4] = [
    Contender::Ours,
    Contender::Upstream,
    Contender::QuietUpstream,
    Contender::Floor,
];
const PROVIDERS: [Contender; 3] = [
    Contender::Ours,
    Contender::Upstream,
    Contender::QuietUpstream,
];

type Section = fn(&mut Table);

fn main() {
    probe::act_as_wrapper();
    let chosen: Vec<String> = env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let sections: [(&str, Section); 17] = [
        ("start", start),
        ("one", one),
        ("many", many),
        ("empty", empty),
        ("apply", apply),
        ("scale", scale),
        ("sealing", sealing::seal_and_open),
        ("templates", templates),
        ("garbage", room::garbage),
        ("values", room::values),
        ("leaves", pki::leaves),
        ("rsa", pki::rsa_keys),
        ("audit", audit::large_states),
        ("memory", memory::large_values),
        ("diff", author::diff),
        ("libraries", room::libraries),
        ("loop", author::edit_loop),
    ];
    if let Some(unknown) = chosen
        .iter()
        .find(|name| sections.iter().all(|(known, _)| known != name))
    {
        panic!("there is no section {unknown}");
    }
    let mut table = Table::default();
    for (name, section) in sections {
        if chosen.is_empty() || chosen.iter().any(|wanted| wanted == name) {
            eprintln!("Measuring: {name}");
            section(&mut table);
        }
    }
    let (major, minor) = Cli::terraform().version;
    println!(
        "Terraform {major}.{minor}, {} cores\n\n{table}",
        std::thread::available_parallelism().unwrap()
    );
}

fn start(table: &mut Table) {
    let pem = Identity::new().pem();
    let sockets = tempfile::tempdir().unwrap();
    let times = medians(41, &PROVIDERS, |contender| {
        let mut command = Command::new(contender.executable());
        command
            .env_clear()
            .envs(contender.environment())
            .env("TMPDIR", sockets.path());
        command.env(tfwasm_server::COOKIE_NAME, tfwasm_server::COOKIE);
        command
            .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
            .env("PLUGIN_CLIENT_CERT", &pem);
        let begun = Instant::now();
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let elapsed = begun.elapsed().as_secs_f64();
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(line.contains("|grpc|MI"), "no handshake with TLS: {line}");
        [elapsed]
    });
    table.row("Start to handshake line, with TLS", Unit::Time, &times[0]);
}

fn one(table: &mut Table) {
    let one = ALL.map(|contender| contender.project("random_string", 1));
    table.row(
        "`plan`, 1 resource",
        Unit::Time,
        &medians(31, &one, |project| [project.time(&["plan"])])[0],
    );
}

fn many(table: &mut Table) {
    let many = ALL.map(|contender| contender.project("random_string", 1000));
    table.row(
        "`plan`, 1,000 strings",
        Unit::Time,
        &medians(5, &many, |project| [project.time(&["plan"])])[0],
    );
}

const EMPTY_PLAN: &[&str] = &["plan", "-detailed-exitcode"];

fn empty(table: &mut Table) {
    let applied = ALL.map(|contender| contender.project("random_string", 1000).applied());
    let times = medians(5, &applied, |project| [project.time(EMPTY_PLAN)]);
    table.row("Empty `plan` over 1,000 strings", Unit::Time, &times[0]);
    let [cpu, memory] = medians(3, &applied[..3], |project| {
        project.provider_usage(EMPTY_PLAN)
    });
    table.row("The provider's CPU time in that plan", Unit::Time, &cpu);
    table.row(
        "The provider's peak memory in that plan",
        Unit::Bytes,
        &memory,
    );
}

fn apply(table: &mut Table) {
    let projects = ALL.map(|contender| contender.project("random_password", 50));
    let times = medians(5, &projects, |project| {
        project.forget_state();
        [project.time(&["apply", "-auto-approve"])]
    });
    table.row("`apply`, 50 passwords", Unit::Time, &times[0]);
}

fn scale(table: &mut Table) {
    let projects = [1000, 10_000].map(|count| Contender::Ours.project("random_string", count));
    let [cpu, memory] = medians(1, &projects, |project| project.provider_usage(&["plan"]));
    for (what, unit, figures) in [
        ("CPU time", Unit::Time, cpu),
        ("peak memory", Unit::Bytes, memory),
    ] {
        let (small, large, growth) = (
            unit.show(figures[0]),
            unit.show(figures[1]),
            figures[1] / figures[0],
        );
        table.note(format!("`plan`, from 1,000 to 10,000 strings: the provider's {what} goes from {small} to {large}, {growth:.2} times."));
    }
}

fn templates(table: &mut Table) {
    let guests = [("snake", "python"), ("zig", "other")];
    let guests = guests.map(|(name, language)| (name, Built::new(name, language, None)));
    let mut projects = vec![Contender::Ours.project("random_string", 1000)];
    for (name, guest) in &guests {
        projects.extend([1, 1000].map(|count| Project::of_guest(name, &guest.install(), count)));
    }
    let [times] = medians(5, &projects, |project| [project.time(&["plan"])]);
    for (what, own) in ["Python", "plain Zig"].iter().zip(times[1..].chunks(2)) {
        let (one, many) = (Unit::Time.show(own[0]), Unit::Time.show(own[1]));
        table.note(format!(
            "`plan` with the {what} template: {one} for 1 resource, and {many} for 1,000, which is {:.2} times the random guest's time.",
            own[1] / times[0]
        ));
    }
}
