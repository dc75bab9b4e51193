//! Schemas in the protocol's form.

use std::collections::BTreeMap;

use tfwasm_lifecycle::Provider;
use tfwasm_value::Type;
use tfwasm_value::schema::{Attribute, Block, Function, Kind, Nesting, Parameter};

use crate::proto::tfplugin6 as proto;

const MARKDOWN: i32 = proto::StringKind::Markdown as i32;

const CAPABILITIES: proto::ServerCapabilities = proto::ServerCapabilities {
    get_provider_schema_optional: true,
    move_resource_state: true,
};

pub fn provider(provider: &Provider) -> proto::get_provider_schema::Response {
    let schemas = |kind| {
        let types = provider.schemas().flat_map(|guest| guest.types(kind));
        let schemas = types.map(|(name, t)| {
            let block = Some(block(&t.block, &t.description, t.deprecated.as_deref()));
            (
                name.clone(),
                proto::Schema {
                    version: t.version.into(),
                    block,
                },
            )
        });
        schemas.collect()
    };
    let mut settings = block(provider.block(), "", None);
    // A provider block has no state, so nothing in it is computed. The host fills in defaults.
    (settings.attributes.iter_mut()).for_each(|setting| setting.computed = false);
    proto::get_provider_schema::Response {
        provider: Some(proto::Schema {
            version: 0,
            block: Some(settings),
        }),
        resource_schemas: schemas(Kind::Managed),
        data_source_schemas: schemas(Kind::DataSource),
        ephemeral_resource_schemas: schemas(Kind::Ephemeral),
        functions: functions(provider),
        server_capabilities: Some(CAPABILITIES),
        diagnostics: Vec::new(),
    }
}

pub(crate) fn metadata(provider: &Provider) -> proto::get_metadata::Response {
    let named = |name: &String| proto::Named { name: name.clone() };
    let names = |kind| {
        provider
            .schemas()
            .flat_map(|guest| guest.types(kind).keys())
            .map(named)
            .collect()
    };
    proto::get_metadata::Response {
        resources: names(Kind::Managed),
        data_sources: names(Kind::DataSource),
        ephemeral_resources: names(Kind::Ephemeral),
        functions: provider
            .schemas()
            .flat_map(|guest| guest.functions.keys())
            .map(named)
            .collect(),
        server_capabilities: Some(CAPABILITIES),
        diagnostics: Vec::new(),
    }
}

pub(crate) fn functions(provider: &Provider) -> BTreeMap<String, proto::Function> {
    let all = provider.schemas().flat_map(|guest| &guest.functions);
    all.map(|(name, signature)| (name.clone(), function(signature)))
        .collect()
}

fn block(block: &Block, description: &str, deprecated: Option<&str>) -> proto::Block {
    let blocks = block.attributes.iter().filter_map(|(name, a)| {
        let nested = a.nested.as_ref().filter(|nested| nested.is_block)?;
        Some(proto::NestedBlock {
            type_name: name.clone(),
            block: Some(self::block(
                &nested.block,
                &a.description,
                a.deprecated.as_deref(),
            )),
            nesting: nesting(nested.nesting),
            min_items: nested.min_items.into(),
            max_items: nested.max_items.into(),
        })
    });
    proto::Block {
        attributes: attributes(block),
        block_types: blocks.collect(),
        description: description.to_owned(),
        description_kind: MARKDOWN,
        deprecated: deprecated.is_some(),
        deprecation_message: deprecated.unwrap_or_default().to_owned(),
    }
}

fn attributes(block: &Block) -> Vec<proto::Attribute> {
    block
        .attributes
        .iter()
        .filter(|(_, a)| !a.is_block())
        .map(|(name, a)| attribute(name, a))
        .collect()
}

fn attribute(name: &str, attribute: &Attribute) -> proto::Attribute {
    let nested_type = attribute.nested.as_ref().map(|nested| proto::NestedType {
        attributes: attributes(&nested.block),
        nesting: nesting(nested.nesting),
    });
    proto::Attribute {
        name: name.to_owned(),
        r#type: if nested_type.is_some() {
            Vec::new()
        } else {
            type_json(&attribute.ty)
        },
        nested_type,
        description: attribute.description.clone(),
        description_kind: MARKDOWN,
        required: attribute.is_required(),
        optional: attribute.is_argument() && !attribute.is_required(),
        computed: attribute.is_computed(),
        sensitive: attribute.sensitive,
        write_only: attribute.is_write_only(),
        deprecated: attribute.deprecated.is_some(),
        deprecation_message: attribute.deprecated.clone().unwrap_or_default(),
    }
}

fn nesting(nesting: Nesting) -> i32 {
    let mode = match nesting {
        Nesting::Single => proto::NestingMode::Single,
        Nesting::List => proto::NestingMode::List,
        Nesting::Set => proto::NestingMode::Set,
        Nesting::Map => proto::NestingMode::Map,
        Nesting::Group => proto::NestingMode::Group,
    };
    mode.into()
}

fn function(function: &Function) -> proto::Function {
    let parameter = |parameter: &Parameter| proto::function::Parameter {
        name: parameter.name.clone(),
        r#type: type_json(&parameter.ty),
        allow_null_value: parameter.nullable,
        description: parameter.description.clone(),
        description_kind: MARKDOWN,
    };
    proto::Function {
        parameters: function.parameters.iter().map(parameter).collect(),
        variadic_parameter: function.variadic.as_ref().map(parameter),
        r#return: Some(proto::function::Return {
            r#type: type_json(&function.returns),
        }),
        summary: function.summary.clone(),
        description: function.description.clone(),
        description_kind: MARKDOWN,
        deprecation_message: function.deprecated.clone().unwrap_or_default(),
    }
}

fn type_json(ty: &Type) -> Vec<u8> {
    ty.to_json().into_bytes()
}
