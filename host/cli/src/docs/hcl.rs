//! Values and examples in HCL.

use tfwasm_value::hcl::{key, list};
pub use tfwasm_value::hcl::{literal, quote as string};
use tfwasm_value::schema::{Attribute, Block, Function, GuestSchema, Kind, Resource};
use tfwasm_value::{Type, Value};

/// A list of names that need no escapes, such as addresses.
pub fn strings(items: &[impl ToString]) -> String {
    list(items.iter().map(|item| string(&item.to_string())))
}

/// A string for a CLI configuration. That is HCL 1, which has no `$${` and keeps `${...}` raw.
pub fn legacy_string(text: &str) -> String {
    serde_json::json!(text)
        .to_string()
        .replace("${", "\\u0024{")
}

/// The guest's example, or else one that sets what is required.
pub fn resource_example(resource: &Resource) -> String {
    resource.example.clone().unwrap_or_else(|| {
        let keyword = match resource.kind {
            Kind::Managed => "resource",
            Kind::DataSource => "data",
            Kind::Ephemeral => "ephemeral",
        };
        let header = format!("{keyword} \"{}\" \"example\"", resource.name);
        least_block(&header, &resource.block).join("\n")
    })
}

/// The guest's example, or else a call with the examples of its parameters.
pub fn function_example(function: &Function, guest: &GuestSchema) -> String {
    function.example.clone().unwrap_or_else(|| {
        let view = function.data_source.as_ref();
        let source = view.and_then(|view| guest.data_sources.get(&view.name));
        let named = function.parameters.iter().map(|parameter| {
            let argument = source.and_then(|it| it.block.attributes.get(&parameter.name));
            let example = parameter.examples.first();
            sample(
                &parameter.name,
                example.or(argument.and_then(Attribute::first_example)),
            )
        });
        // A view takes one object of options.
        let rest = function.variadic.iter().flat_map(|rest| &rest.examples);
        let rest = rest.take(if view.is_some() { 1 } else { 3 }).map(literal);
        let arguments = Vec::from_iter(named.chain(rest)).join(", ");
        let (provider, name) = (&guest.name, &function.name);
        format!("output \"example\" {{\n  value = provider::{provider}::{name}({arguments})\n}}")
    })
}

fn least_block(header: &str, block: &Block) -> Vec<String> {
    let required = || block.attributes.iter().filter(|(_, a)| a.is_required());
    let width = required().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut body = Vec::new();
    for (name, attribute) in required() {
        body.push(format!(
            "{name:width$} = {}",
            sample(name, attribute.first_example())
        ));
    }
    for (name, attribute) in &block.attributes {
        let needed = attribute
            .nested
            .as_ref()
            .filter(|_| attribute.is_needed() && !attribute.is_required());
        if let Some(nested) = needed {
            if nested.min_items > 1 {
                body.push(format!("# At least {} of these.", nested.min_items));
            }
            body.extend(least_block(name, &nested.block));
        }
    }
    if body.is_empty() {
        return vec![format!("{header} {{}}")];
    }
    let body = body.iter().map(|line| format!("  {line}")).collect();
    [vec![format!("{header} {{")], body, vec!["}".to_owned()]].concat()
}

fn sample(name: &str, example: Option<&Value>) -> String {
    example.map_or_else(|| format!("var.{name}"), literal)
}

/// A type, as a `variable` block would give it.
pub fn constraint(ty: &Type) -> String {
    match ty {
        Type::Dynamic => "any".to_owned(),
        Type::List(element) | Type::Set(element) | Type::Map(element) => {
            format!("{}({})", ty.name(), constraint(element))
        }
        Type::Tuple(items) => {
            let items: Vec<String> = items.iter().map(constraint).collect();
            format!("tuple([{}])", items.join(", "))
        }
        Type::Object(fields) => {
            let field = |(name, ty): (&str, _)| format!("{} = {}", key(name), constraint(ty));
            let fields: Vec<String> = fields.iter().map(field).collect();
            format!("object({{{}}})", fields.join(", "))
        }
        Type::String | Type::Number | Type::Bool => ty.name().to_owned(),
    }
}
