//! Whatever has an address and values, in one form for every kind of file.

use tfwasm_sealing::Envelope;
use tfwasm_value::Value;

use crate::When;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Managed,
    Data,
    Output,
    Variable,
    /// A further part of the file, in which only a copy or a key counts.
    Other,
}

pub(crate) struct Holder {
    pub address: String,
    /// Empty in the root.
    pub module: String,
    pub mode: Mode,
    pub type_name: String,
    pub name: String,
    pub when: When,
    pub values: Value,
    /// Of the same shape, with `true` where they are sensitive.
    pub marks: Value,
    /// The arguments whose expressions refer to nothing but sealed resources.
    pub from_sealed: Vec<String>,
}

/// A scalar of a holder.
pub(crate) struct Leaf<'h, 'p> {
    pub value: &'h Value,
    pub path: &'p [Step<'h>],
    /// How many steps lead to the mark that it is under.
    pub marked: Option<usize>,
    /// Its own name, or that of its list.
    pub name: &'h str,
}

#[derive(Clone, Copy)]
pub(crate) enum Step<'h> {
    Key(&'h str),
    Index(usize),
}

impl Holder {
    pub fn new(mode: Mode, prefix: &str, name: &str, values: Value, marks: Value) -> Self {
        Self {
            address: format!("{prefix}{name}"),
            module: String::new(),
            mode,
            type_name: String::new(),
            name: name.to_owned(),
            when: When::Stored,
            values,
            marks,
            from_sealed: Vec::new(),
        }
    }

    pub fn is_resource(&self) -> bool {
        matches!(self.mode, Mode::Managed | Mode::Data)
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.values
            .as_map()
            .is_some_and(|it| it.contains_key(attribute))
    }

    /// In any guest's provider, so not by the type's name.
    pub fn is_sealed(&self) -> bool {
        self.mode == Mode::Managed
            && self.has("sealed_version")
            && !Envelope::of(&self.values).files.is_null()
    }

    pub fn is_arriving(&self) -> bool {
        self.is_sealed() && Envelope::of(&self.values).version.is_null()
    }

    pub fn leaves<'h>(&'h self, mut visit: impl FnMut(&Leaf<'h, '_>)) {
        walk(
            &self.values,
            &self.marks,
            None,
            &self.name,
            &mut Vec::new(),
            &mut visit,
        );
    }
}

fn walk<'h>(
    value: &'h Value,
    marks: &Value,
    marked: Option<usize>,
    name: &'h str,
    path: &mut Vec<Step<'h>>,
    visit: &mut dyn FnMut(&Leaf<'h, '_>),
) {
    let marked = marked.or((*marks == Value::Bool(true)).then_some(path.len()));
    for (key, item) in value.as_map().into_iter().flatten() {
        path.push(Step::Key(key));
        walk(item, marks.get(key), marked, key, path, visit);
        path.pop();
    }
    for (index, item) in value.elements().iter().enumerate() {
        path.push(Step::Index(index));
        let marks = marks
            .elements()
            .get(index)
            .unwrap_or_else(|| marks.get(&index.to_string()));
        walk(item, marks, marked, name, path, visit);
        path.pop();
    }
    if matches!(value, Value::String(_) | Value::Number(_) | Value::Unknown) {
        visit(&Leaf {
            value,
            path,
            marked,
            name,
        });
    }
}

pub(crate) fn attribute(path: &[Step<'_>]) -> String {
    let is_word = |key: &str| {
        key.chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "_-".contains(c))
    };
    let steps = path.iter().map(|step| match step {
        Step::Key(key) if is_word(key) => format!(".{key}"),
        Step::Key(key) => format!("[{key:?}]"),
        Step::Index(index) => format!("[{index}]"),
    });
    String::from_iter(steps).trim_start_matches('.').to_owned()
}

pub(crate) fn place(address: &str, attribute: &str) -> String {
    let is_joined = attribute.is_empty() || attribute.starts_with('[');
    [address, if is_joined { "" } else { "." }, attribute].concat()
}

/// The address of an instance's block.
pub(crate) fn without_keys(address: &str) -> String {
    let unescaped = address.replace("\\\\", "").replace("\\\"", "");
    let unquoted = String::from_iter(unescaped.split('"').step_by(2));
    unquoted.split(['[', ']']).step_by(2).collect()
}
