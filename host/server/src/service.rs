//! The provider service: each method unpacks its request, and packs the lifecycle's reply.

use tfwasm_lifecycle::{ApplyRequest, MoveRequest, Object, PlanRequest, Provider, Reply};
use tfwasm_value::Value;
use tfwasm_value::schema::Kind;
use tonic::{Request, Response, Status};

use crate::dispatch::Service;
use crate::proto::tfplugin6::*;
use crate::schema;
use crate::wire::{self, decode, encode};

type Answer<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl provider_server::Provider for Service {
    async fn get_metadata(
        &self,
        _: Request<get_metadata::Request>,
    ) -> Answer<get_metadata::Response> {
        let (metadata, diagnostics) = self.describe(schema::metadata);
        Ok(Response::new(get_metadata::Response {
            diagnostics,
            ..metadata
        }))
    }

    async fn get_provider_schema(
        &self,
        _: Request<get_provider_schema::Request>,
    ) -> Answer<get_provider_schema::Response> {
        let (schema, diagnostics) = self.describe(schema::provider);
        Ok(Response::new(get_provider_schema::Response {
            diagnostics,
            ..schema
        }))
    }

    async fn get_resource_identity_schemas(
        &self,
        _: Request<get_resource_identity_schemas::Request>,
    ) -> Answer<get_resource_identity_schemas::Response> {
        Ok(Response::new(Default::default()))
    }

    async fn get_functions(
        &self,
        _: Request<get_functions::Request>,
    ) -> Answer<get_functions::Response> {
        let (functions, diagnostics) = self.describe(schema::functions);
        Ok(Response::new(get_functions::Response {
            functions,
            diagnostics,
        }))
    }

    async fn validate_provider_config(
        &self,
        request: Request<validate_provider_config::Request>,
    ) -> Answer<validate_provider_config::Response> {
        let diagnostics = self.on_settings(request.into_inner().config, Provider::validate_config);
        Ok(Response::new(validate_provider_config::Response {
            diagnostics,
        }))
    }

    async fn configure_provider(
        &self,
        request: Request<configure_provider::Request>,
    ) -> Answer<configure_provider::Response> {
        let diagnostics = self.on_settings(request.into_inner().config, Provider::configure);
        Ok(Response::new(configure_provider::Response { diagnostics }))
    }

    async fn stop_provider(
        &self,
        _: Request<stop_provider::Request>,
    ) -> Answer<stop_provider::Response> {
        log::info!("interrupting guests");
        self.provider.iter().for_each(|provider| provider.stop());
        Ok(Response::new(Default::default()))
    }

    async fn validate_resource_config(
        &self,
        request: Request<validate_resource_config::Request>,
    ) -> Answer<validate_resource_config::Response> {
        let request = request.into_inner();
        let allowed = request
            .client_capabilities
            .unwrap_or_default()
            .write_only_attributes_allowed;
        let diagnostics = self
            .validate(Kind::Managed, request.type_name, request.config, allowed)
            .await?;
        Ok(Response::new(validate_resource_config::Response {
            diagnostics,
        }))
    }

    async fn upgrade_resource_state(
        &self,
        request: Request<upgrade_resource_state::Request>,
    ) -> Answer<upgrade_resource_state::Response> {
        let request = request.into_inner();
        let done = self.on_type(
            "upgrade",
            Kind::Managed,
            request.type_name,
            move |handle, _| {
                Ok(handle.upgrade(request.version, &wire::raw_json(request.raw_state)?))
            },
        );
        let (state, diagnostics) = done.await?;
        Ok(Response::new(upgrade_resource_state::Response {
            upgraded_state: encode(&state),
            diagnostics,
        }))
    }

    async fn read_resource(
        &self,
        request: Request<read_resource::Request>,
    ) -> Answer<read_resource::Response> {
        let request = request.into_inner();
        let done = self.on_type(
            "refresh",
            Kind::Managed,
            request.type_name,
            move |handle, ty| {
                Ok(handle.refresh(Object {
                    state: decode(request.current_state, ty)?,
                    private: request.private,
                }))
            },
        );
        let (Object { state, private }, diagnostics) = done.await?;
        Ok(Response::new(read_resource::Response {
            new_state: encode(&state),
            private,
            diagnostics,
        }))
    }

    async fn plan_resource_change(
        &self,
        request: Request<plan_resource_change::Request>,
    ) -> Answer<plan_resource_change::Response> {
        let request = request.into_inner();
        let done = self.on_type(
            "plan",
            Kind::Managed,
            request.type_name,
            move |handle, ty| {
                Ok(handle.plan(PlanRequest {
                    prior: &decode(request.prior_state, ty)?,
                    config: &decode(request.config, ty)?,
                    prior_private: &request.prior_private,
                    planned_private: &request.planned_private,
                    cli_carries: request
                        .client_capabilities
                        .unwrap_or_default()
                        .store_planned_private,
                }))
            },
        );
        let (planned, diagnostics) = done.await?;
        Ok(Response::new(plan_resource_change::Response {
            planned_state: encode(&planned.state),
            requires_replace: planned.replace.into_iter().map(wire::path).collect(),
            planned_private: planned.private,
            diagnostics,
        }))
    }

    async fn apply_resource_change(
        &self,
        request: Request<apply_resource_change::Request>,
    ) -> Answer<apply_resource_change::Response> {
        let request = request.into_inner();
        let done = self.on_type(
            "apply",
            Kind::Managed,
            request.type_name,
            move |handle, ty| {
                Ok(handle.apply(ApplyRequest {
                    prior: &decode(request.prior_state, ty)?,
                    planned: &decode(request.planned_state, ty)?,
                    config: &decode(request.config, ty)?,
                    planned_private: &request.planned_private,
                }))
            },
        );
        let (Object { state, private }, diagnostics) = done.await?;
        Ok(Response::new(apply_resource_change::Response {
            new_state: encode(&state),
            private,
            diagnostics,
        }))
    }

    async fn import_resource_state(
        &self,
        request: Request<import_resource_state::Request>,
    ) -> Answer<import_resource_state::Response> {
        let request = request.into_inner();
        let done = self.on_type(
            "import",
            Kind::Managed,
            request.type_name.clone(),
            move |handle, _| Ok(handle.import(&request.id)),
        );
        let (Object { state, private }, diagnostics) = done.await?;
        let imported = (!state.is_null()).then(|| ImportedResource {
            type_name: request.type_name,
            state: encode(&state),
            private,
        });
        Ok(Response::new(import_resource_state::Response {
            imported_resources: imported.into_iter().collect(),
            diagnostics,
        }))
    }

    async fn move_resource_state(
        &self,
        request: Request<move_resource_state::Request>,
    ) -> Answer<move_resource_state::Response> {
        let request = request.into_inner();
        let done = self.on_type(
            "move",
            Kind::Managed,
            request.target_type_name,
            move |handle, _| {
                Ok(handle.move_here(MoveRequest {
                    source_type_name: &request.source_type_name,
                    source_version: request.source_schema_version,
                    source_json: &wire::raw_json(request.source_state)?,
                    source_private: &request.source_private,
                }))
            },
        );
        let (Object { state, private }, diagnostics) = done.await?;
        Ok(Response::new(move_resource_state::Response {
            target_state: encode(&state),
            target_private: private,
            diagnostics,
        }))
    }

    async fn validate_data_resource_config(
        &self,
        request: Request<validate_data_resource_config::Request>,
    ) -> Answer<validate_data_resource_config::Response> {
        let request = request.into_inner();
        let diagnostics = self
            .validate(Kind::DataSource, request.type_name, request.config, false)
            .await?;
        Ok(Response::new(validate_data_resource_config::Response {
            diagnostics,
        }))
    }

    async fn read_data_source(
        &self,
        request: Request<read_data_source::Request>,
    ) -> Answer<read_data_source::Response> {
        let request = request.into_inner();
        let (state, diagnostics) = self
            .evaluate(Kind::DataSource, request.type_name, request.config)
            .await?;
        Ok(Response::new(read_data_source::Response {
            state: encode(&state),
            diagnostics,
        }))
    }

    async fn validate_ephemeral_resource_config(
        &self,
        request: Request<validate_ephemeral_resource_config::Request>,
    ) -> Answer<validate_ephemeral_resource_config::Response> {
        let request = request.into_inner();
        let diagnostics = self
            .validate(Kind::Ephemeral, request.type_name, request.config, false)
            .await?;
        Ok(Response::new(
            validate_ephemeral_resource_config::Response { diagnostics },
        ))
    }

    async fn open_ephemeral_resource(
        &self,
        request: Request<open_ephemeral_resource::Request>,
    ) -> Answer<open_ephemeral_resource::Response> {
        let request = request.into_inner();
        let (result, diagnostics) = self
            .evaluate(Kind::Ephemeral, request.type_name, request.config)
            .await?;
        Ok(Response::new(open_ephemeral_resource::Response {
            result: encode(&result),
            diagnostics,
        }))
    }

    async fn renew_ephemeral_resource(
        &self,
        _: Request<renew_ephemeral_resource::Request>,
    ) -> Answer<renew_ephemeral_resource::Response> {
        Ok(Response::new(Default::default()))
    }

    async fn close_ephemeral_resource(
        &self,
        _: Request<close_ephemeral_resource::Request>,
    ) -> Answer<close_ephemeral_resource::Response> {
        Ok(Response::new(Default::default()))
    }

    async fn call_function(
        &self,
        request: Request<call_function::Request>,
    ) -> Answer<call_function::Response> {
        let request = request.into_inner();
        let count = request.arguments.len();
        let reply = self.offload("call", request.name, |provider, name| {
            let function = provider.function(name)?;
            // An argument with no parameter is refused by the lifecycle, which counts them.
            let arguments =
                request
                    .arguments
                    .into_iter()
                    .enumerate()
                    .map(|(position, argument)| {
                        function
                            .parameter(position)
                            .map_or(Ok(Value::Null), |parameter| {
                                decode(Some(argument), &parameter.ty)
                            })
                    });
            Ok(provider.call(name, arguments.collect::<Result<_, _>>()?))
        });
        let Reply { value, diagnostics } = reply.await?;
        Ok(Response::new(call_function::Response {
            result: value.as_ref().and_then(encode),
            error: wire::function_error(&diagnostics, count),
        }))
    }
}
