//! The provider's answer to GetProviderSchema, as `terraform providers schema -json` prints it.

use std::collections::BTreeMap;

use tfwasm_package::Address;
use tfwasm_server::proto::tfplugin6::{self as proto, get_provider_schema};
use tfwasm_value::printable;

/// A key and its JSON, in Terraform's order. Like Go, [`object`] leaves out what is empty.
type Field<'a> = (&'a str, String);

pub fn render(name: &str, answer: &get_provider_schema::Response) -> String {
    let schemas = |all: &BTreeMap<String, proto::Schema>| {
        map(all.iter().map(|(name, it)| (name.as_str(), schema(it))))
    };
    let provider = object([
        ("provider", answer.provider.iter().map(schema).collect()),
        ("resource_schemas", schemas(&answer.resource_schemas)),
        ("data_source_schemas", schemas(&answer.data_source_schemas)),
        (
            "ephemeral_resource_schemas",
            schemas(&answer.ephemeral_resource_schemas),
        ),
        (
            "functions",
            map(answer
                .functions
                .iter()
                .map(|(name, it)| (name.as_str(), function(it)))),
        ),
    ]);
    let address = Address::local(name).to_string();
    let document = object([
        ("format_version", text("1.0")),
        ("provider_schemas", object([(address.as_str(), provider)])),
    ]);
    // Go escapes the marks of HTML. We also escape whatever could steer a terminal.
    let escape = |c: char| match c.to_string() {
        plain if !"<>&".contains(c) && printable(&plain) == plain => plain,
        _ => format!("\\u{:04x}", u32::from(c)),
    };
    document.chars().map(escape).collect()
}

fn schema(schema: &proto::Schema) -> String {
    object([
        ("version", schema.version.to_string()),
        ("block", schema.block.iter().map(block).collect()),
    ])
}

fn block(it: &proto::Block) -> String {
    let block_types = it.block_types.iter().map(|nested| {
        let count = |count: i64| {
            if count > 0 {
                count.to_string()
            } else {
                String::new()
            }
        };
        let fields = [
            ("nesting_mode", mode(nested.nesting())),
            ("block", nested.block.iter().map(block).collect()),
            ("min_items", count(nested.min_items)),
            ("max_items", count(nested.max_items)),
        ];
        (nested.type_name.as_str(), object(fields))
    });
    let members = [
        ("attributes", attributes(&it.attributes)),
        ("block_types", map(block_types)),
    ];
    object(members.into_iter().chain(prose(
        &it.description,
        it.deprecated,
        &it.deprecation_message,
    )))
}

fn attributes(all: &[proto::Attribute]) -> String {
    map(all.iter().map(|it| {
        let nested = it.nested_type.iter().map(|nested| {
            object([
                ("attributes", attributes(&nested.attributes)),
                ("nesting_mode", mode(nested.nesting())),
            ])
        });
        let shape = [("type", raw(&it.r#type)), ("nested_type", nested.collect())];
        let flags = [
            ("required", it.required),
            ("optional", it.optional),
            ("computed", it.computed),
            ("sensitive", it.sensitive),
            ("write_only", it.write_only),
        ];
        let prose = prose(&it.description, it.deprecated, &it.deprecation_message);
        (
            it.name.as_str(),
            object(
                shape
                    .into_iter()
                    .chain(prose)
                    .chain(flags.map(|(key, set)| (key, flag(set)))),
            ),
        )
    }))
}

fn function(it: &proto::Function) -> String {
    let parameter = |it: &proto::function::Parameter| {
        object([
            ("name", text(&it.name)),
            ("description", text(&it.description)),
            ("is_nullable", flag(it.allow_null_value)),
            ("type", raw(&it.r#type)),
        ])
    };
    let parameters = it
        .parameters
        .iter()
        .map(parameter)
        .collect::<Vec<_>>()
        .join(",");
    object([
        ("description", text(&it.description)),
        ("summary", text(&it.summary)),
        ("deprecation_message", text(&it.deprecation_message)),
        (
            "return_type",
            it.r#return
                .iter()
                .map(|result| raw(&result.r#type))
                .collect(),
        ),
        (
            "parameters",
            if parameters.is_empty() {
                parameters
            } else {
                format!("[{parameters}]")
            },
        ),
        (
            "variadic_parameter",
            it.variadic_parameter.iter().map(parameter).collect(),
        ),
    ])
}

fn prose(description: &str, deprecated: bool, message: &str) -> [Field<'static>; 4] {
    [
        ("description", text(description)),
        ("description_kind", text("markdown")),
        ("deprecated", flag(deprecated)),
        ("deprecation_message", text(message)),
    ]
}

fn mode(mode: proto::NestingMode) -> String {
    text(&mode.as_str_name().to_lowercase())
}

fn object<'a>(fields: impl IntoIterator<Item = Field<'a>>) -> String {
    let fields = fields.into_iter().filter(|(_, json)| !json.is_empty());
    let fields: Vec<String> = fields
        .map(|(key, json)| format!("{}:{json}", text(key)))
        .collect();
    format!("{{{}}}", fields.join(","))
}

fn map<'a>(entries: impl Iterator<Item = Field<'a>>) -> String {
    Some(object(entries))
        .filter(|json| json != "{}")
        .unwrap_or_default()
}

fn text(text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        serde_json::json!(text).to_string()
    }
}

fn flag(set: bool) -> String {
    if set { "true" } else { "" }.to_owned()
}

fn raw(json: &[u8]) -> String {
    String::from_utf8_lossy(json).into_owned()
}
