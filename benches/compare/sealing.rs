//! What sealing and opening add to the provider's CPU time.

use crate::contender::Project;
use crate::support::AGE_KEYS;
use crate::table::{Table, Unit, medians};

const COUNT: u32 = 1000;

/// A password's bcrypt would drown the difference. `random_bytes` has none, and one more file to seal.
pub fn seal_and_open(table: &mut Table) {
    let [key, _] = &AGE_KEYS;
    let bytes = |kind: &str, extra: &str| {
        format!("{kind} \"random_bytes\" \"x\" {{\n count = {COUNT}\n length = 16\n {extra}\n}}")
    };
    let sealed = bytes("resource", &format!("seal_to = {}", key.list()))
        .replace("random_bytes", "random_sealed_bytes");
    let opened = format!(
        "provider \"random\" {{ age_identity = {:?} }}
         ephemeral \"random_unsealed\" \"x\" {{\n count = {COUNT}\n sealed = {:?}\n}}",
        key.identity,
        key.seal(b"Sample-Value-01")
    );
    for (what, configs, command) in [
        (
            "Sealing",
            [bytes("resource", ""), sealed],
            &["apply", "-auto-approve"][..],
        ),
        ("Opening", [bytes("ephemeral", ""), opened], &["plan"]),
    ] {
        let projects = configs.map(|config| Project::of_config(&config));
        let [cpu, _] = medians(1, &projects, |project| {
            project.forget_state();
            project.provider_usage(command)
        });
        let each = |seconds: f64| Unit::Time.show(seconds / f64::from(COUNT));
        table.note(format!(
            "{what} 1,000 secrets adds {} of the provider's CPU time to each, which is {:.2} times that of a plain one.",
            each(cpu[1] - cpu[0]),
            cpu[1] / cpu[0]
        ));
    }
}
