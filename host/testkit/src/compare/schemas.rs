//! The changes that two schemas show with no guest run.

use tfwasm_value::Value;
use tfwasm_value::schema::{
    Attribute, Block, Bounds, Function, GuestSchema, Kind, Known, Parameter, Resource,
};

use super::{Finding, Impact};
use crate::generate::Target;
use crate::hcl::show;

pub(super) struct Note {
    impact: Impact,
    summary: String,
    pub shows: Shows,
}

/// Which configurations behave otherwise because of it. A name is that of a top-level argument.
pub(super) enum Shows {
    /// None does, but it holds for each.
    InSchema,
    Everywhere,
    Set(String),
    Unset(String),
    Outside(String, Box<Bounds>),
    Edited(String),
}

impl Shows {
    /// `earlier` is the configuration that this one is an edit of.
    pub fn explains(&self, config: &Value, earlier: Option<&Value>) -> bool {
        match self {
            Self::InSchema => false,
            Self::Everywhere => true,
            Self::Set(name) => config.as_map().is_some_and(|it| it.contains_key(name)),
            Self::Unset(name) => config.get(name).is_null(),
            Self::Outside(name, bounds) => {
                let value = config.get(name);
                bounds.broken_by(value).is_some() || bounds.exceeded_by(value).is_some()
            }
            Self::Edited(name) => earlier.is_some_and(|it| it.get(name) != config.get(name)),
        }
    }
}

impl Note {
    pub fn adds(summary: impl Into<String>) -> Self {
        Self {
            impact: Impact::Adds,
            ..Self::breaks(summary, Shows::InSchema)
        }
    }

    fn breaks(summary: impl Into<String>, shows: Shows) -> Self {
        Self {
            impact: Impact::Breaks,
            summary: summary.into(),
            shows,
        }
    }

    pub fn finding(&self, subject: &str) -> Finding {
        Finding {
            impact: self.impact,
            subject: subject.to_owned(),
            summary: self.summary.clone(),
            example: None,
            outcomes: None,
            name: None,
        }
    }
}

pub(super) fn of_provider(old: &GuestSchema, new: &GuestSchema) -> Vec<Note> {
    let mut notes = Vec::new();
    if old.name != new.name {
        let summary = format!("its name was {}, and is {}", old.name, new.name);
        notes.push(Note::breaks(summary, Shows::InSchema));
    }
    of_block(&old.settings, &new.settings, "", &mut notes);
    notes
}

pub(super) fn of_target(old: Target<'_>, new: Option<Target<'_>>) -> Vec<Note> {
    match (old, new) {
        (Target::Type(old), Some(Target::Type(new))) => of_type(old, new),
        (Target::Function(old, _), Some(Target::Function(new, _))) => of_function(old, new),
        _ => vec![Note::breaks("it is gone", Shows::Everywhere)],
    }
}

fn of_type(old: &Resource, new: &Resource) -> Vec<Note> {
    let mut notes = Vec::new();
    of_block(&old.opened().block, &new.opened().block, "", &mut notes);
    if old.is_sealed() != new.is_sealed() {
        let now = if new.is_sealed() {
            "only sealed"
        } else {
            "in the clear"
        };
        notes.push(Note::breaks(format!("it is now {now}"), Shows::Everywhere));
    }
    if new.secret && !old.secret && old.has_cheap_result() && old.kind == Kind::Managed {
        notes.push(Note::breaks(
            "it is now `secret`, so its results are no longer known in the plan",
            Shows::InSchema,
        ));
    }
    let abilities = |it: &Resource| {
        let moves = it
            .moves_from
            .iter()
            .map(|source| format!("moved from {source}"));
        let sealed = it.sealed_twin().map(|twin| format!("sealed, as {twin}"));
        Vec::from_iter(
            moves
                .chain(sealed)
                .chain(it.import.as_ref().map(|_| "imported".to_owned())),
        )
    };
    let (had, has) = (abilities(old), abilities(new));
    let lost = had.iter().filter(|it| !has.contains(it));
    notes.extend(lost.map(|it| Note::breaks(format!("it can no longer be {it}"), Shows::InSchema)));
    let gained = has.iter().filter(|it| !had.contains(it));
    notes.extend(gained.map(|it| Note::adds(format!("it can be {it}"))));
    notes
}

fn of_function(old: &Function, new: &Function) -> Vec<Note> {
    let (mut broken, mut notes) = (Vec::new(), Vec::new());
    let (had, has) = (old.parameters.len(), new.parameters.len());
    if has > had {
        broken.push(format!("it needed {had} arguments, and needs {has}"));
    }
    let all = old.parameters.iter().chain(&old.variadic).enumerate();
    for (
        position,
        Parameter {
            name, ty, nullable, ..
        },
    ) in all
    {
        let is_open = position < had || new.variadic.is_some();
        broken.extend(match new.parameter(position).filter(|_| is_open) {
            None => Some(format!("`{name}` is gone")),
            Some(now) if !now.ty.admits(ty) => {
                Some(format!("`{name}` was of type {ty}, and is {}", now.ty))
            }
            Some(now) if *nullable && !now.nullable => {
                Some(format!("`{name}` can no longer be null"))
            }
            Some(_) => None,
        });
    }
    if old.returns != new.returns {
        broken.push(format!(
            "it returned {}, and returns {}",
            old.returns, new.returns
        ));
    }
    if old.variadic.is_none() && new.variadic.is_some() {
        notes.push(Note::adds("it takes further arguments"));
    }
    notes.extend(
        broken
            .into_iter()
            .map(|it| Note::breaks(it, Shows::Everywhere)),
    );
    notes
}

fn of_block(old: &Block, new: &Block, prefix: &str, notes: &mut Vec<Note>) {
    for (name, was) in &old.attributes {
        let path = format!("{prefix}{name}");
        match new.attributes.get(name) {
            Some(is) => of_attribute(was, is, &path, notes),
            None => notes.push(Note::breaks(
                format!("`{path}` is gone"),
                if_set(was, &path),
            )),
        }
    }
    for (name, is) in &new.attributes {
        let path = format!("{prefix}{name}");
        notes.extend(match (old.attributes.contains_key(name), is.is_needed()) {
            (true, _) => None,
            (false, true) => Some(Note::breaks(
                format!("`{path}` is new, and required"),
                if_unset(&path),
            )),
            (false, false) => Some(Note::adds(format!("`{path}` is new"))),
        });
    }
}

fn of_attribute(was: &Attribute, is: &Attribute, path: &str, notes: &mut Vec<Note>) {
    let mut breaks = |holds: bool, text: &str, shows: Shows| {
        notes.extend(holds.then(|| Note::breaks(format!("`{path}` {text}"), shows)));
    };
    let form = |a: &Attribute| match &a.nested {
        Some(it) if it.is_block => format!("a {:?} block", it.nesting).to_lowercase(),
        Some(it) => format!("a {:?} of attributes", it.nesting).to_lowercase(),
        None => format!("of type {}", a.ty.to_json()),
    };
    if form(was) != form(is) {
        return breaks(
            true,
            &format!("was {}, and is {}", form(was), form(is)),
            if_set(was, path),
        );
    }
    let both_set = was.is_argument() && is.is_argument();
    breaks(
        was.is_argument() && !is.is_argument(),
        "can no longer be set",
        if_set(was, path),
    );
    breaks(
        !was.is_needed() && is.is_needed(),
        "is now required",
        if_unset(path),
    );
    breaks(
        !was.is_write_only() && is.is_write_only(),
        "is now write-only",
        if_set(was, path),
    );
    breaks(
        was.sensitive && !is.sensitive,
        "is no longer sensitive",
        Shows::InSchema,
    );
    let text = "is now sensitive, so an output of it must be too";
    breaks(!was.sensitive && is.sensitive, text, Shows::InSchema);
    breaks(
        is_known_later(was, is),
        "is no longer known in every plan that showed it",
        Shows::InSchema,
    );
    let text = "was updated in place, and now replaces the resource";
    let is_leaf = was.nested.is_none();
    breaks(
        both_set && is_leaf && !was.replaces() && is.replaces(),
        text,
        Shows::Edited(root(path)),
    );
    let [old, new] = [was, is].map(|a| a.default().map_or("none".to_owned(), show));
    let text = format!("had the default {old}, and has {new}");
    breaks(
        old != new && !was.is_needed() && !is.is_needed(),
        &text,
        if_unset(path),
    );

    let (tighter, looser) = (tightened(was, is), tightened(is, was));
    for (bound, old, new) in tighter.iter().filter(|_| both_set) {
        let shows = match path.contains('.') || was.is_block() {
            true => Shows::Set(root(path)),
            false => Shows::Outside(root(path), Box::new(is.bounds.clone())),
        };
        breaks(
            true,
            &format!("has a tighter {bound}: {old} became {new}"),
            shows,
        );
    }
    let is_freer = (both_set && tighter.is_empty() && !looser.is_empty())
        || (was.is_needed() && is.is_argument() && !is.is_needed())
        || (!was.is_argument() && is.is_argument() && !is.is_needed());
    notes.extend(is_freer.then(|| Note::adds(format!("`{path}` allows more"))));
    if let (Some(was), Some(is)) = (&was.nested, &is.nested) {
        of_block(&was.block, &is.block, &format!("{path}."), notes);
    }
}

pub(super) fn is_known_later(was: &Attribute, is: &Attribute) -> bool {
    let when = |a: &Attribute| match a.result().map(|it| it.known) {
        None | Some(Known::Always) => 0,
        Some(Known::WithSeed) => 1,
        Some(Known::AtApply { .. }) => 2,
    };
    when(is) > when(was)
}

/// The name of a bound, and its old and new value.
type Tightened = Vec<(String, String, String)>;

fn tightened(was: &Attribute, is: &Attribute) -> Tightened {
    let counts = |a: &Attribute| {
        let block = a.nested.as_ref().filter(|it| it.is_block);
        let count = |items: Option<u32>| items.filter(|n| *n > 0).map(|n| n as usize);
        Bounds {
            min_length: count(block.map(|it| it.min_items)).or(a.bounds.min_length),
            max_length: count(block.map(|it| it.max_items)).or(a.bounds.max_length),
            ..a.bounds.clone()
        }
    };
    of_bounds(&counts(was), &counts(is))
}

/// Which of two patterns is the tighter, only a run can tell.
fn of_bounds(was: &Bounds, is: &Bounds) -> Tightened {
    fn one<T: Ord + ToString>(
        name: &str,
        was: &Option<T>,
        is: &Option<T>,
        upper: bool,
    ) -> Option<(String, String, String)> {
        let new = is.as_ref()?;
        let old = was.as_ref().map_or("none".to_owned(), T::to_string);
        let is_tighter = was
            .as_ref()
            .is_none_or(|old| if upper { new < old } else { new > old });
        is_tighter.then(|| (format!("`{name}`"), old, new.to_string()))
    }
    let listed =
        |it: &Bounds| (!it.one_of.is_empty()).then(|| show(&Value::list(it.one_of.clone())));
    let drops_one = was.one_of.is_empty() || was.one_of.iter().any(|it| !is.one_of.contains(it));
    let least = |it: &Bounds| it.min_length.filter(|length| *length > 0);
    let found = [
        one("whole", &Some(was.whole), &Some(is.whole), false),
        one("min", &was.min, &is.min, false),
        one("max", &was.max, &is.max, true),
        one("min_length", &least(was), &least(is), false),
        one("max_length", &was.max_length, &is.max_length, true),
        one("limit", &was.limit, &is.limit, true),
        listed(is).filter(|_| drops_one).map(|new| {
            (
                "`one_of`".to_owned(),
                listed(was).unwrap_or("none".to_owned()),
                new,
            )
        }),
    ];
    let none = &Bounds::default();
    let inner = is
        .elements
        .iter()
        .flat_map(|is| of_bounds(was.elements.as_deref().unwrap_or(none), is));
    let inner = inner.map(|(name, old, new)| (format!("{name} of its elements"), old, new));
    found.into_iter().flatten().chain(inner).collect()
}

fn root(path: &str) -> String {
    path.split('.').next().unwrap_or(path).to_owned()
}

fn if_set(attribute: &Attribute, path: &str) -> Shows {
    match attribute.is_argument() {
        true => Shows::Set(root(path)),
        false => Shows::InSchema,
    }
}

fn if_unset(path: &str) -> Shows {
    match path.contains('.') {
        true => Shows::Set(root(path)),
        false => Shows::Unset(root(path)),
    }
}
