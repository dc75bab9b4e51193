//! A guest's schema as `terraform providers schema -json` prints it. Fields are in its order.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::Serialize;
use serde_json::Value as Json;
use tfwasm_lifecycle::provider_block;
use tfwasm_value::printable;
use tfwasm_value::schema::{self, GuestSchema, Kind, Nesting};

use tfwasm_package::Address;

const MARKDOWN: &str = "markdown";

type Map<'a, T> = BTreeMap<&'a str, T>;

pub fn render(guest: &GuestSchema) -> serde_json::Result<String> {
    let address = Address::local(&guest.name).to_string();
    let text = serde_json::to_string(&Document {
        format_version: "1.0",
        provider_schemas: [(address.as_str(), Provider::of(guest))].into(),
    })?;
    // Go escapes the marks of HTML. We also escape whatever could steer a terminal.
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        let plain = c.to_string();
        if "<>&".contains(c) || printable(&plain) != plain {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    Ok(escaped)
}

#[derive(Serialize)]
struct Document<'a> {
    format_version: &'a str,
    provider_schemas: Map<'a, Provider<'a>>,
}

#[derive(Serialize)]
struct Provider<'a> {
    provider: Schema<'a>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    resource_schemas: Map<'a, Schema<'a>>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    data_source_schemas: Map<'a, Schema<'a>>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    ephemeral_resource_schemas: Map<'a, Schema<'a>>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    functions: Map<'a, Function<'a>>,
}

impl<'a> Provider<'a> {
    fn of(guest: &'a GuestSchema) -> Self {
        let schema = |resource: &'a schema::Resource| Schema {
            version: resource.version,
            block: Block::of(
                &resource.block,
                Prose::of(&resource.description, &resource.deprecated),
            ),
        };
        let schemas = |kind| {
            let types = guest.types(kind).values();
            types.map(|t| (t.name.as_str(), schema(t))).collect()
        };
        Self {
            provider: Schema {
                version: 0,
                block: Block::of(provider_block(), Prose::of("", &None)),
            },
            resource_schemas: schemas(Kind::Managed),
            data_source_schemas: schemas(Kind::DataSource),
            ephemeral_resource_schemas: schemas(Kind::Ephemeral),
            functions: (guest.functions.values())
                .map(|function| (function.name.as_str(), Function::of(function)))
                .collect(),
        }
    }
}

#[derive(Serialize)]
struct Schema<'a> {
    version: u32,
    block: Block<'a>,
}

#[derive(Serialize)]
struct Prose<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'a str,
    description_kind: &'a str,
    #[serde(skip_serializing_if = "Not::not")]
    deprecated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    deprecation_message: Option<&'a str>,
}

impl<'a> Prose<'a> {
    fn of(description: &'a str, deprecated: &'a Option<String>) -> Self {
        Self {
            description,
            description_kind: MARKDOWN,
            deprecated: deprecated.is_some(),
            deprecation_message: deprecated.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct Block<'a> {
    #[serde(skip_serializing_if = "Map::is_empty")]
    attributes: Map<'a, Attribute<'a>>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    block_types: Map<'a, BlockType<'a>>,
    #[serde(flatten)]
    prose: Prose<'a>,
}

impl<'a> Block<'a> {
    fn of(block: &'a schema::Block, prose: Prose<'a>) -> Self {
        let block_types = block.attributes.iter().filter_map(|(name, a)| {
            let nested = a.nested.as_ref().filter(|nested| nested.is_block)?;
            let block_type = BlockType {
                nesting_mode: mode(nested.nesting),
                block: Block::of(&nested.block, Prose::of(&a.description, &a.deprecated)),
                min_items: (nested.min_items > 0).then_some(nested.min_items),
                max_items: (nested.max_items > 0).then_some(nested.max_items),
            };
            Some((name.as_str(), block_type))
        });
        Self {
            attributes: Attribute::all(block),
            block_types: block_types.collect(),
            prose,
        }
    }
}

#[derive(Serialize)]
struct BlockType<'a> {
    nesting_mode: &'a str,
    block: Block<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_items: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_items: Option<u32>,
}

#[derive(Serialize)]
struct Attribute<'a> {
    #[serde(flatten)]
    shape: Shape<'a>,
    #[serde(flatten)]
    prose: Prose<'a>,
    #[serde(skip_serializing_if = "Not::not")]
    required: bool,
    #[serde(skip_serializing_if = "Not::not")]
    optional: bool,
    #[serde(skip_serializing_if = "Not::not")]
    computed: bool,
    #[serde(skip_serializing_if = "Not::not")]
    sensitive: bool,
    #[serde(skip_serializing_if = "Not::not")]
    write_only: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Shape<'a> {
    Type(Json),
    NestedType {
        #[serde(skip_serializing_if = "Map::is_empty")]
        attributes: Map<'a, Attribute<'a>>,
        nesting_mode: &'a str,
    },
}

impl<'a> Attribute<'a> {
    fn all(block: &'a schema::Block) -> Map<'a, Self> {
        (block.attributes.iter())
            .filter(|(_, attribute)| !attribute.is_block())
            .map(|(name, attribute)| (name.as_str(), Self::of(attribute)))
            .collect()
    }

    fn of(attribute: &'a schema::Attribute) -> Self {
        Self {
            shape: match &attribute.nested {
                None => Shape::Type(attribute.ty.to_json()),
                Some(nested) => Shape::NestedType {
                    attributes: Self::all(&nested.block),
                    nesting_mode: mode(nested.nesting),
                },
            },
            prose: Prose::of(&attribute.description, &attribute.deprecated),
            required: attribute.required,
            optional: attribute.optional,
            computed: attribute.computed,
            sensitive: attribute.sensitive,
            write_only: attribute.write_only,
        }
    }
}

fn mode(nesting: Nesting) -> &'static str {
    match nesting {
        Nesting::Single => "single",
        Nesting::List => "list",
        Nesting::Set => "set",
        Nesting::Map => "map",
        Nesting::Group => "group",
    }
}

#[derive(Serialize)]
struct Function<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    summary: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    deprecation_message: Option<&'a str>,
    return_type: Json,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parameters: Vec<Parameter<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variadic_parameter: Option<Parameter<'a>>,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'a str,
    #[serde(skip_serializing_if = "Not::not")]
    is_nullable: bool,
    r#type: Json,
}

impl<'a> Function<'a> {
    fn of(function: &'a schema::Function) -> Self {
        let parameter = |parameter: &'a schema::Parameter| Parameter {
            name: &parameter.name,
            description: &parameter.description,
            is_nullable: parameter.nullable,
            r#type: parameter.ty.to_json(),
        };
        Self {
            description: &function.description,
            summary: &function.summary,
            deprecation_message: function.deprecated.as_deref(),
            return_type: function.returns.to_json(),
            parameters: function.parameters.iter().map(parameter).collect(),
            variadic_parameter: function.variadic.as_ref().map(parameter),
        }
    }
}
