//! Reads a cases file. Whatever it would have to ignore is refused, so that no check is lost.

use hcl_edit::structure::{Attribute, Block, Body};
use regex_lite::Regex;
use tfwasm_value::schema::Kind;
use tfwasm_value::{Attributes, Path, Step as PathStep, Value, nfc, quoted};

use super::{Case, Step, Subject};
use crate::hcl::Source;
use crate::{Action, SyntaxError};

type Parsed<T> = Result<T, SyntaxError>;

const SUBJECTS: [(&str, Option<Kind>); 4] = [
    ("resource", Some(Kind::Managed)),
    ("data_source", Some(Kind::DataSource)),
    ("ephemeral", Some(Kind::Ephemeral)),
    ("function", None),
];

pub(super) fn cases(file: &str, text: &str) -> Parsed<Vec<Case>> {
    let source = &Source::new(text);
    let body = source.body()?;
    let top = Fields::of(source, &body, "a cases file", &[], Some("case"))?;
    let mut cases: Vec<Case> = Vec::new();
    for block in top.body.blocks() {
        let case = case(source, file, block)?;
        if cases.iter().any(|other| other.name == case.name) {
            let problem = format!("an earlier case is also named {}", quoted(&case.name));
            return Err(source.error(block, problem));
        }
        cases.push(case);
    }
    Ok(cases)
}

fn case(source: &Source, file: &str, block: &Block) -> Parsed<Case> {
    let name = match block.labels.as_slice() {
        [name] if !name.as_str().is_empty() => nfc(name.as_str().to_owned()),
        _ => return Err(source.error(block, "a case needs one name: case \"NAME\" { ... }")),
    };
    let keys = [
        &SUBJECTS.map(|(key, _)| key)[..],
        &["seed", "secret", "settings"],
    ]
    .concat();
    let fields = Fields::of(source, &block.body, "a case", &keys, Some("step"))?;
    let mut subjects = Vec::new();
    for (key, kind) in SUBJECTS {
        subjects.extend(fields.text(key)?.map(|name| match kind {
            Some(kind) => Subject::Type(kind, name),
            None => Subject::Function(name),
        }));
    }
    let Ok([subject]) = <[Subject; 1]>::try_from(subjects) else {
        let problem =
            "a case needs exactly one of `resource`, `data_source`, `ephemeral` and `function`";
        return Err(source.error(block, problem));
    };
    let steps = block.body.blocks().map(|b| step(source, &subject, b));
    let steps = steps.collect::<Parsed<Vec<_>>>()?;
    if steps.is_empty() {
        return Err(source.error(block, "a case needs at least one `step` block"));
    }
    Ok(Case {
        file: file.to_owned(),
        name: name.into(),
        subject,
        seed: fields.text("seed")?,
        secret: fields.text("secret")?,
        settings: fields.settings()?,
        steps,
    })
}

fn step(source: &Source, subject: &Subject, block: &Block) -> Parsed<Step> {
    if block.is_labeled() {
        return Err(source.error(block, "a step has no name: step { ... }"));
    }
    let (place, own): (&str, &[&str]) = match subject {
        Subject::Type(Kind::Managed, _) => (
            "a resource's step",
            &[
                "config",
                "import",
                "state",
                "state_version",
                "moved_from",
                "after",
                "settings",
                "unknown",
                "known",
                "action",
                "unsealed",
            ],
        ),
        Subject::Type(Kind::DataSource, _) => ("a data source's step", &["config", "settings"]),
        Subject::Type(Kind::Ephemeral, _) => {
            ("an ephemeral resource's step", &["config", "settings"])
        }
        Subject::Function(_) => ("a function's step", &["arguments"]),
    };
    let keys = [own, &["expect", "match", "error", "warning"]].concat();
    let fields = Fields::of(source, &block.body, place, &keys, None)?;
    let (input, expect) = match subject {
        Subject::Type(..) => (fields.object("config")?, fields.object("expect")?),
        Subject::Function(_) => (fields.list("arguments")?, fields.any("expect")?),
    };
    let version = fields.read(
        "state_version",
        "a whole number from 0",
        |value| match value {
            Value::Number(number) => number.to_i64()?.try_into().ok(),
            _ => None,
        },
    )?;
    let after = fields.read("after", "a duration, such as \"36h\" or \"90d\"", |value| {
        humantime::parse_duration(value.as_str()?).ok()
    })?;
    let step = Step {
        after: after.unwrap_or_default(),
        settings: fields.settings()?,
        state: fields.object("state")?.map(|state| (state, version)),
        moved_from: fields.text("moved_from")?,
        unknown: fields.paths("unknown")?,
        known: fields.paths("known")?,
        matches: fields.matches(subject)?,
        line: source.line(block),
        input: input.ok_or_else(|| source.error(block, format!("{place} needs `{}`", own[0])))?,
        expect,
        import: fields.text("import")?,
        action: fields.action()?,
        unsealed: fields.object("unsealed")?,
        error: fields.text("error")?,
        warning: fields.text("warning")?,
    };
    let checks_result = step.action.is_some()
        || step.expect.is_some()
        || step.unsealed.is_some()
        || !step.known.is_empty()
        || !step.matches.is_empty();
    for (holds, problem) in [
        (
            step.error.is_some() && checks_result,
            "a step that ends in an `error` has no `action` and nothing to `expect`, `match` or have `known`",
        ),
        (
            step.state.is_none() && version.is_some(),
            "`state_version` needs a `state`",
        ),
        (
            step.state.is_none() && step.moved_from.is_some(),
            "`moved_from` needs the `state` of that type",
        ),
        (
            step.state.is_some() && step.import.is_some(),
            "a step starts from a `state` or an `import`, not both",
        ),
    ] {
        if holds {
            return Err(source.error(block, problem));
        }
    }
    Ok(step)
}

/// A body that holds nothing but the keys and the kind of block that its place allows.
struct Fields<'a> {
    source: &'a Source,
    body: &'a Body,
}

impl<'a> Fields<'a> {
    fn of(
        source: &'a Source,
        body: &'a Body,
        place: &str,
        keys: &[&str],
        inner: Option<&str>,
    ) -> Parsed<Self> {
        let allowed = || {
            let keys = keys.iter().map(|key| format!("`{key} =`"));
            let blocks = inner.map(|name| format!("`{name}` blocks"));
            keys.chain(blocks).collect::<Vec<_>>().join(", ")
        };
        let stray = |what: &str, name: &str| {
            format!(
                "{place} has no {what} {}; it takes {}",
                quoted(name),
                allowed()
            )
        };
        if let Some(key) = body.attributes().find(|a| !keys.contains(&a.key.as_str())) {
            return Err(source.error(key, stray("key", key.key.as_str())));
        }
        if let Some(block) = body.blocks().find(|b| Some(b.ident.as_str()) != inner) {
            return Err(source.error(block, stray("block", block.ident.as_str())));
        }
        Ok(Self { source, body })
    }

    fn read<T>(
        &self,
        key: &str,
        wanted: &str,
        take: impl FnOnce(Value) -> Option<T>,
    ) -> Parsed<Option<T>> {
        let read = |attribute: &Attribute| {
            let problem = || {
                self.source
                    .error(attribute, format!("`{key}` must be {wanted}"))
            };
            take(self.source.value(&attribute.value)?).ok_or_else(problem)
        };
        self.body.get_attribute(key).map(read).transpose()
    }

    fn any(&self, key: &str) -> Parsed<Option<Value>> {
        self.read(key, "a value", Some)
    }

    fn text(&self, key: &str) -> Parsed<Option<String>> {
        self.read(key, "a string", |value| value.as_str().map(str::to_owned))
    }

    fn object(&self, key: &str) -> Parsed<Option<Value>> {
        self.read(key, "an object, such as { length = 8 }", |value| {
            matches!(value, Value::Map(_)).then_some(value)
        })
    }

    fn list(&self, key: &str) -> Parsed<Option<Value>> {
        self.read(key, "a list, such as [\"a\", 8]", |value| {
            matches!(value, Value::List(_)).then_some(value)
        })
    }

    fn settings(&self) -> Parsed<Attributes> {
        let settings = self.read(
            "settings",
            "an object, such as { region = \"eu\" }",
            |value| value.as_map().cloned(),
        );
        Ok(settings?.unwrap_or_default())
    }

    fn paths(&self, key: &str) -> Parsed<Vec<Path>> {
        let step = |step: &Value| match step {
            Value::Number(index) => Some(PathStep::Index(index.to_i64()?.try_into().ok()?)),
            name => Some(PathStep::Key(name.as_str()?.to_owned())),
        };
        let path = |path: &Value| match path {
            Value::List(steps) if !steps.is_empty() => {
                steps.iter().map(step).collect::<Option<_>>().map(Path)
            }
            name => name.as_str().map(Path::attribute),
        };
        let wanted = "a list of names or paths, such as [\"length\", [\"sizes\", \"db\"]]";
        let paths = self.read(key, wanted, |value| match value {
            Value::List(paths) => paths.iter().map(path).collect(),
            _ => None,
        });
        Ok(paths?.unwrap_or_default())
    }

    fn matches(&self, subject: &Subject) -> Parsed<Vec<(Path, Regex)>> {
        let Some(attribute) = self.body.get_attribute("match") else {
            return Ok(Vec::new());
        };
        let patterns: Vec<(Path, Value)> = match (subject, self.source.value(&attribute.value)?) {
            (Subject::Function(_), pattern) => vec![(Path::default(), pattern)],
            (_, Value::Map(patterns)) => patterns
                .into_iter()
                .map(|(name, pattern)| (Path::attribute(&name), pattern))
                .collect(),
            _ => {
                return Err(self.source.error(
                    attribute,
                    "`match` must be an object, such as { result = \"^[a-z]+$\" }",
                ));
            }
        };
        let compile = |(path, pattern): (Path, Value)| {
            let pattern = pattern
                .as_str()
                .ok_or_else(|| "it must be a string".to_owned());
            let regex =
                pattern.and_then(|pattern| Regex::new(pattern).map_err(|error| error.to_string()));
            let problem = |why| {
                self.source.error(
                    attribute,
                    format!("`match` has no regular expression for {path}: {why}"),
                )
            };
            Ok((path.clone(), regex.map_err(problem)?))
        };
        patterns.into_iter().map(compile).collect()
    }

    fn action(&self) -> Parsed<Option<Action>> {
        let wanted = "\"create\", \"update\", \"replace\" or \"no-op\"";
        self.read("action", wanted, |value| {
            (Action::ALL.into_iter()).find(|action| value.as_str() == Some(&action.to_string()))
        })
    }
}
