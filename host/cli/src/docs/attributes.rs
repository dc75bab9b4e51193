//! The "Schema" section of a page.

use tfwasm_value::schema::{Attribute, Block, Bounds, Expires, Kind, Nested, Nesting, Resource};
use tfwasm_value::{Number, Type, Value};

use super::hcl;
use super::markdown::{code, item, prose};

const GROUPS: [&str; 3] = ["Required", "Optional", "Read-Only"];

/// The parts of the section, for a type or else for the provider block.
pub fn section(block: &Block, resource: Option<&Resource>) -> Vec<String> {
    let mut parts = vec!["## Schema".to_owned()];
    if block.attributes.is_empty() {
        parts.push("It has no attributes.".to_owned());
    }
    describe(block, &[], resource, &mut parts);
    parts
}

fn describe(block: &Block, path: &[&str], resource: Option<&Resource>, parts: &mut Vec<String>) {
    let below = |name| [path, &[name]].concat();
    for title in GROUPS {
        let entries: Vec<String> = (block.attributes.iter())
            .filter(|(_, attribute)| group(attribute) == title)
            .map(|(name, attribute)| entry(&below(name), attribute, resource))
            .collect();
        if !entries.is_empty() {
            parts.push(match path {
                [] => format!("### {title}"),
                _ => format!("{title}:"),
            });
            parts.push(entries.join("\n"));
        }
    }
    for (name, attribute) in &block.attributes {
        if let Some(nested) = &attribute.nested {
            let path = below(name);
            parts.push(format!("<a id=\"{}\"></a>", anchor(&path, nested)));
            parts.push(format!("### Nested Schema for `{}`", path.join(".")));
            describe(&nested.block, &path, resource, parts);
        }
    }
}

fn group(attribute: &Attribute) -> &'static str {
    let [required, optional, read_only] = GROUPS;
    if attribute.is_needed() {
        required
    } else if attribute.is_argument() {
        optional
    } else {
        read_only
    }
}

/// As HashiCorp's generator names it, so that links to such pages keep working.
fn anchor(path: &[&str], nested: &Nested) -> String {
    let kind = if nested.is_block { "block" } else { "att" };
    format!("nested{kind}--{}", path.join("--"))
}

fn entry(path: &[&str], attribute: &Attribute, resource: Option<&Resource>) -> String {
    let name = path.last().unwrap_or(&"");
    let mut facts = values(attribute);
    if let Some(resource) = resource.filter(|resource| resource.kind == Kind::Managed) {
        facts.extend(changes(path, attribute, resource).map(str::to_owned));
        let followed = attribute.follows().and_then(|inputs| inputs.names());
        facts.extend(followed.filter(|names| !names.is_empty()).map(|names| {
            let names: Vec<String> = names.iter().map(|name| code(name)).collect();
            format!("Computed again by an update of {}.", names.join(" or "))
        }));
        facts.extend(attribute.keyed_by().iter().map(|argument| {
            format!("It has the keys of `{argument}`, and an edit of that alone keeps the elements that it does not touch.")
        }));
        facts.extend(attribute.expires().map(|how| match how {
            Expires::Replace => {
                "The first plan after this moment replaces the resource.".to_owned()
            }
            Expires::Update => {
                "The first plan after this moment updates the resource in place.".to_owned()
            }
        }));
    }
    if let Some(nested) = &attribute.nested {
        let anchor = anchor(path, nested);
        facts.push(format!("See [its nested schema](#{anchor})."));
    }
    let deprecation =
        (attribute.deprecated.iter()).map(|message| format!("**Deprecated:** {message}"));
    let mut parts = vec![
        format!("`{name}` ({})", labels(attribute).join(", ")),
        prose(&attribute.description),
        facts.join(" "),
    ];
    parts.extend(deprecation.map(|message| prose(&message)));
    item("-", &run_on(parts))
}

/// Joins the parts of an item: on one line, unless one of them needs lines of its own.
pub fn run_on(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    let is_short = parts.iter().all(|part| !part.contains('\n'));
    parts.join(if is_short { " " } else { "\n\n" })
}

fn labels(attribute: &Attribute) -> Vec<String> {
    let mut labels = Vec::new();
    match &attribute.nested {
        None => labels.push(type_label(&attribute.ty)),
        Some(nested) => {
            let noun = if nested.is_block {
                "Block"
            } else {
                "Attributes"
            };
            labels.push(match nested.nesting {
                Nesting::Single | Nesting::Group => noun.to_owned(),
                Nesting::List => format!("{noun} List"),
                Nesting::Set => format!("{noun} Set"),
                Nesting::Map => format!("{noun} Map"),
            });
            for (label, count) in [("Min", nested.min_items), ("Max", nested.max_items)] {
                if count > 0 && nested.nesting != Nesting::Single {
                    labels.push(format!("{label}: {count}"));
                }
            }
        }
    }
    labels.extend(attribute.sensitive.then(|| "Sensitive".to_owned()));
    labels.extend(attribute.is_write_only().then(|| "Write-only".to_owned()));
    labels
}

pub fn type_label(ty: &Type) -> String {
    match ty {
        Type::String => "String".to_owned(),
        Type::Number => "Number".to_owned(),
        Type::Bool => "Boolean".to_owned(),
        Type::Dynamic => "Dynamic".to_owned(),
        Type::List(element) => format!("List of {}", type_label(element)),
        Type::Set(element) => format!("Set of {}", type_label(element)),
        Type::Map(element) => format!("Map of {}", type_label(element)),
        Type::Tuple(_) | Type::Object(_) => code(&hcl::constraint(ty)),
    }
}

/// Sentences on the values that an argument takes.
fn values(attribute: &Attribute) -> Vec<String> {
    if !attribute.is_argument() {
        return Vec::new();
    }
    if let Some(target) = attribute.alias_of() {
        return vec![format!("Setting it is the same as setting `{target}`.")];
    }
    let default = attribute
        .default()
        .into_iter()
        .map(|value| format!("Defaults to {}.", shown(value)));
    let empty = attribute
        .empty_is_null()
        .then(|| "An empty string is the same as none.".to_owned());
    default
        .chain(bounded(&attribute.bounds, &attribute.ty, "Must"))
        .chain(empty)
        .collect()
}

fn shown(value: &Value) -> String {
    code(&hcl::literal(value))
}

/// `must` begins each sentence.
fn bounded(bounds: &Bounds, ty: &Type, must: &str) -> Vec<String> {
    let unit = |count: &dyn ToString| {
        let noun = match ty {
            Type::Number => return count.to_string(),
            Type::String => "character",
            _ => "element",
        };
        let count = count.to_string();
        format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
    };
    let length = match (bounds.min_length, bounds.max_length) {
        (Some(min), Some(max)) if min == max => Some(format!("exactly {}", unit(&max))),
        (Some(min), Some(max)) => Some(format!("{min} to {}", unit(&max))),
        (Some(min), None) => Some(format!("at least {}", unit(&min))),
        (None, max) => max.map(|max| format!("at most {}", unit(&max))),
    };
    let choices: Vec<String> = bounds.one_of.iter().map(shown).collect();
    let sentences = [
        number(bounds).map(|number| format!("{must} be {number}.")),
        length.map(|length| format!("{must} have {length}.")),
        (bounds.pattern.as_ref())
            .map(|pattern| format!("{must} match {}.", shown(&pattern.as_str().into()))),
        (!choices.is_empty()).then(|| format!("{must} be one of {}.", choices.join(", "))),
        (bounds.limit.as_ref()).map(|limit| format!("Has a ceiling of {}.", unit(limit))),
    ];
    let of_elements = match (&bounds.elements, ty) {
        (Some(bounds), Type::List(ty) | Type::Set(ty) | Type::Map(ty)) if must == "Must" => {
            bounded(bounds, ty, "Each element must")
        }
        (Some(bounds), Type::List(ty) | Type::Set(ty) | Type::Map(ty)) => {
            bounded(bounds, ty, "Each element of those must")
        }
        _ => Vec::new(),
    };
    sentences.into_iter().flatten().chain(of_elements).collect()
}

fn number(bounds: &Bounds) -> Option<String> {
    // The ends of the 64-bit range would be noise as digits.
    let (lowest, highest) = (Number::from(i64::MIN), Number::from(i64::MAX));
    let (min, max) = (bounds.min.as_ref(), bounds.max.as_ref());
    let (noun, min, max) = match (bounds.whole, min, max) {
        (true, Some(min), Some(max)) if *max == highest && *min >= lowest => (
            "a whole 64-bit number",
            (*min > lowest).then_some(min),
            None,
        ),
        (true, ..) => ("a whole number", min, max),
        (false, None, None) => return None,
        (false, ..) => ("a number", min, max),
    };
    Some(match (min, max) {
        (Some(min), Some(max)) => format!("{noun} from {min} to {max}"),
        (Some(min), None) => format!("{noun}, at least {min}"),
        (None, Some(max)) => format!("{noun}, at most {max}"),
        (None, None) => noun.to_owned(),
    })
}

/// What a change does to a managed resource.
fn changes(path: &[&str], attribute: &Attribute, resource: &Resource) -> Option<&'static str> {
    let is_trigger = matches!(path, [name] if resource.is_trigger(name));
    let is_derived_seed =
        (resource.seed.iter()).any(|seed| path == [&seed.attribute] && !seed.verbatim);
    let replaces = Attribute::replaces;
    Some(match attribute {
        a if a.is_costly() && a.follows().is_some() => {
            "Computed again by an update, and known only after apply."
        }
        a if a.is_costly() => "Known only after apply.",
        a if !a.is_argument() => {
            return a
                .follows()
                .filter(|it| it.names().is_none())
                .map(|_| "Computed again by an update.");
        }
        a if a.is_write_only() => "It is never stored, so a change to it alone plans nothing.",
        a if a.alias_of().is_some() => return None,
        // A guest often explains its seed and its keepers itself.
        a if is_trigger && a.description.contains("replaces the resource") => return None,
        _ if is_derived_seed => {
            "Changing it replaces the resource; adding or removing it keeps the result."
        }
        Attribute {
            nested: Some(nested),
            ..
        } => match nested.nesting {
            Nesting::Group => return None,
            _ if replaces(attribute) || nested.block.any(&replaces) => {
                "Adding or removing one replaces the resource."
            }
            _ => "Adding or removing one updates the resource in place.",
        },
        a if a.renews() => "Changing it renews the resource in place, as an expiry does.",
        a if a.replaces() || is_trigger => "Changing it replaces the resource.",
        _ => "Changing it updates the resource in place.",
    })
}
