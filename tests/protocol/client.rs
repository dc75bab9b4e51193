//! Terraform's calls on one resource type, over mutual TLS.

use tfwasm_server::proto::tfplugin6::provider_client::ProviderClient;
use tfwasm_server::proto::tfplugin6::*;
use tfwasm_value::{Type, Value, msgpack};
use tonic::transport::Channel;

use crate::plugin::{Plugin, command};
use crate::support::{Identity, random_plugins};

pub type Arguments<'a> = &'a [(&'a str, Value)];

/// A state or a plan, with its private data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    pub value: Value,
    pub private: Vec<u8>,
    pub replaces: bool,
}

/// One run of the provider.
pub struct Phase {
    pub client: ProviderClient<Channel>,
    type_name: String,
    ty: Type,
    _plugin: Plugin,
}

fn wire(value: &Value) -> Option<DynamicValue> {
    Some(DynamicValue {
        msgpack: msgpack::encode(value),
        json: Vec::new(),
    })
}

fn complete(ty: &Type, arguments: Arguments<'_>) -> Option<DynamicValue> {
    wire(&tfwasm_value::conform(Value::object(arguments.iter().cloned()), ty).unwrap())
}

impl Phase {
    pub async fn start(type_name: &str, settings: Arguments<'_>) -> Self {
        let identity = Identity::new();
        let plugin =
            Plugin::start(command(random_plugins()).env("PLUGIN_CLIENT_CERT", identity.pem()));
        let mut client = ProviderClient::new(plugin.channel(Some(&identity)));
        let schemas = client
            .get_provider_schema(get_provider_schema::Request {})
            .await
            .unwrap()
            .into_inner();
        let ty = |schema: &Schema| {
            let attributes = schema.block.iter().flat_map(|block| &block.attributes);
            Type::Object(
                attributes
                    .map(|a| (a.name.clone(), Type::parse(&a.r#type).unwrap()))
                    .collect(),
            )
        };
        let config = complete(&ty(schemas.provider.as_ref().unwrap()), settings);
        let request = configure_provider::Request {
            terraform_version: "1.16.0".to_owned(),
            config,
        };
        assert_eq!(
            client
                .configure_provider(request)
                .await
                .unwrap()
                .into_inner()
                .diagnostics,
            []
        );
        Self {
            client,
            ty: ty(&schemas.resource_schemas[type_name]),
            type_name: type_name.to_owned(),
            _plugin: plugin,
        }
    }

    /// `first` is the first plan, in the second. The error is the text of the diagnostics.
    pub async fn plan(
        &mut self,
        prior: &Object,
        arguments: Arguments<'_>,
        first: Option<&Object>,
    ) -> Result<Object, String> {
        let request = plan_resource_change::Request {
            type_name: self.type_name.clone(),
            prior_state: wire(&prior.value),
            config: complete(&self.ty, arguments),
            prior_private: prior.private.clone(),
            planned_private: first.map(|first| first.private.clone()).unwrap_or_default(),
            client_capabilities: Some(ClientCapabilities {
                write_only_attributes_allowed: true,
                store_planned_private: true,
            }),
        };
        let response = self
            .client
            .plan_resource_change(request)
            .await
            .unwrap()
            .into_inner();
        let replaces = !response.requires_replace.is_empty();
        self.object(
            response.planned_state,
            response.planned_private,
            &response.diagnostics,
        )
        .map(|object| Object { replaces, ..object })
    }

    /// The first plan of a replace: one call on the old object, and a further one with no state.
    pub async fn plan_replace(
        &mut self,
        prior: &Object,
        arguments: Arguments<'_>,
    ) -> Result<Object, String> {
        let first = self.plan(prior, arguments, None).await?;
        let further = self
            .plan(
                &Object {
                    private: first.private,
                    ..Object::default()
                },
                arguments,
                None,
            )
            .await?;
        Ok(Object {
            replaces: first.replaces,
            ..further
        })
    }

    /// What happens during `terraform apply`: the second plan, and then the change.
    pub async fn apply(
        &mut self,
        prior: &Object,
        arguments: Arguments<'_>,
        first: &Object,
    ) -> Result<Object, String> {
        let second = self.plan(prior, arguments, Some(first)).await?;
        assert_eq!(
            tfwasm_lifecycle::check_consistent(&first.value, &second.value),
            Ok(())
        );
        let request = apply_resource_change::Request {
            type_name: self.type_name.clone(),
            prior_state: wire(&prior.value),
            planned_state: wire(&second.value),
            config: complete(&self.ty, arguments),
            planned_private: second.private,
        };
        let response = self
            .client
            .apply_resource_change(request)
            .await
            .unwrap()
            .into_inner();
        let new = self.object(response.new_state, response.private, &response.diagnostics)?;
        assert_eq!(
            tfwasm_lifecycle::check_consistent(&second.value, &new.value),
            Ok(())
        );
        Ok(new)
    }

    fn object(
        &self,
        value: Option<DynamicValue>,
        private: Vec<u8>,
        diagnostics: &[Diagnostic],
    ) -> Result<Object, String> {
        match diagnostics
            .iter()
            .find(|d| d.severity() == diagnostic::Severity::Error)
        {
            Some(error) => Err(format!("{}: {}", error.summary, error.detail)),
            None => Ok(Object {
                value: msgpack::decode(&value.unwrap().msgpack, &self.ty).unwrap(),
                private,
                replaces: false,
            }),
        }
    }
}
