//! The schema, and the results of seeded integers and shuffles.

use super::*;
use crate::support::each_cli;

each_cli!(
    the_schema_only_adds_optional_arguments,
    recorded_seeds_give_their_results_in_the_plan,
    generated_seeds_give_the_results_of_hashicorp_random,
);

fn the_schema_only_adds_optional_arguments(cli: &Cli) {
    let shown = cli
        .workspace("")
        .run(&["providers", "schema", "-json"])
        .ok();
    let shown: Value = serde_json::from_str(&shown.stdout).unwrap();
    let (ours, theirs) = (
        &shown["provider_schemas"][TFWASM_RANDOM],
        compat_json("schema.json"),
    );

    let mut pairs = vec![(
        "provider".to_owned(),
        &ours["provider"],
        &theirs["provider"],
    )];
    for section in ["resource_schemas", "ephemeral_resource_schemas"] {
        for (name, schema) in theirs[section].as_object().unwrap() {
            pairs.push((format!("{section}.{name}"), &ours[section][name], schema));
        }
    }
    assert_eq!(pairs.len(), 13);
    for (name, ours, theirs) in pairs {
        assert_eq!(ours["version"], theirs["version"], "{name}");
        let mut added = ours["block"]["attributes"].as_object().unwrap().clone();
        for (attribute, theirs) in theirs["block"]["attributes"]
            .as_object()
            .into_iter()
            .flatten()
        {
            let ours = added.remove(attribute).unwrap_or_default();
            for key in [
                "type",
                "required",
                "optional",
                "computed",
                "sensitive",
                "deprecated",
                "write_only",
            ] {
                assert_eq!(ours[key], theirs[key], "{key} of {name}.{attribute}");
            }
        }
        for (attribute, ours) in added {
            assert_ne!(ours["required"], true, "{name}.{attribute}");
        }
    }
}

/// The resources `random_integer.all` and `random_shuffle.all`, one instance a case.
const CONFIG: &str = r#"
    locals {
      cases = jsondecode(file("cases.json"))
    }
    resource "random_integer" "all" {
      count = length(local.cases.random_integer)
      seed  = local.cases.random_integer[count.index].seed
      min   = local.cases.random_integer[count.index].min
      max   = local.cases.random_integer[count.index].max
    }
    resource "random_shuffle" "all" {
      count        = length(local.cases.random_shuffle)
      seed         = local.cases.random_shuffle[count.index].seed
      input        = local.cases.random_shuffle[count.index].input
      result_count = local.cases.random_shuffle[count.index].result_count
    }
"#;

/// Each case with the address of its instance.
fn instances(cases: &Value) -> Vec<(String, &Value)> {
    let of = |kind: &'static str| {
        let cases = cases[kind].as_array().unwrap().iter().enumerate();
        cases.map(move |(index, case)| (format!("{kind}.all[{index}]"), case))
    };
    of("random_integer").chain(of("random_shuffle")).collect()
}

fn recorded_seeds_give_their_results_in_the_plan(cli: &Cli) {
    let cases = compat_json("seeded.json");
    let workspace = cli.workspace(CONFIG);
    workspace.write("cases.json", cases.to_string());
    let plan = workspace.plan();
    let state = workspace.apply_plan(&plan);
    assert_eq!(instances(&cases).len(), 59);
    for (address, case) in instances(&cases) {
        // Integers are recorded as text, to keep them whole.
        let expected = match &case["result"] {
            Value::String(digits) => digits.parse().unwrap(),
            list => list.clone(),
        };
        assert_eq!(plan.change(&address).after["result"], expected, "{case}");
        assert_eq!(state.get(&address)["result"], expected, "{case}");
    }
}

/// SplitMix64, so that the cases are the same in every run.
struct Numbers(u64);

impl Numbers {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    fn seed(&mut self) -> String {
        const PIECES: [&str; 12] = [
            "a", "Z", "0", " ", ",", "\n", "é", "e\u{301}", "日", "🎲", "${", "-",
        ];
        (0..=self.next() % 12)
            .map(|_| PIECES[self.next() as usize % PIECES.len()])
            .collect()
    }
}

fn generated_seeds_give_the_results_of_hashicorp_random(cli: &Cli) {
    let mut numbers = Numbers(u64::from(cli.is_tofu));
    // Each width of span, as a power of two and not: Go's generator treats them apart.
    let spans = (0..63).flat_map(|bits| [(bits, false), (bits, true)]);
    let integers: Vec<Value> = spans
        .map(|(bits, ragged)| {
            let span: i64 = (1 << bits) + i64::from(ragged) * (numbers.next() % (1 << bits)) as i64;
            let min = (numbers.next() as i64 >> (numbers.next() % 64)).min(i64::MAX - span);
            json!({ "seed": numbers.seed(), "min": min, "max": min + (span - 1) })
        })
        .collect();
    let shuffles: Vec<Value> = (0..40)
        .map(|size| {
            let input: Vec<String> = (0..size)
                .map(|_| (numbers.next() % 50).to_string())
                .collect();
            let count = (size % 3 > 0).then(|| numbers.next() % 100);
            json!({ "seed": numbers.seed(), "input": input, "result_count": count })
        })
        .collect();
    let cases = json!({ "random_integer": integers, "random_shuffle": shuffles });

    let (theirs, ours) = (upstream(cli, CONFIG), cli.workspace(CONFIG));
    theirs.write("cases.json", cases.to_string());
    ours.write("cases.json", cases.to_string());
    let (state, plan) = (theirs.apply(), ours.plan());
    for (address, case) in instances(&cases) {
        let planned = results(&plan.change(&address).after);
        assert_eq!(planned, results(state.get(&address)), "{case}");
    }
}
