//! The signature of a provider function.

use super::GuestSchema;
use super::document::{Name, Object, SchemaError};
use crate::{Type, Value};

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub summary: String,
    pub description: String,
    pub deprecated: Option<String>,
    pub example: Option<String>,
    pub parameters: Vec<Parameter>,
    pub variadic: Option<Parameter>,
    pub returns: Type,
    pub seed: Option<FunctionSeed>,
    pub data_source: Option<DataSourceView>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub description: String,
    pub nullable: bool,
    pub examples: Vec<Value>,
}

#[derive(Clone, Debug)]
pub struct FunctionSeed {
    /// An index into the parameters.
    pub parameter: usize,
    pub type_name: String,
}

#[derive(Clone, Debug)]
pub struct DataSourceView {
    pub name: String,
    pub result: String,
}

impl Parameter {
    fn parse(object: &mut Object) -> Result<Self, SchemaError> {
        let name: String = object.required("name")?;
        Name::Attribute
            .check(&name)
            .map_err(|problem| object.error(problem))?;
        let ty = object
            .ty("type")?
            .ok_or_else(|| object.error("`type` is missing"))?;
        Ok(Self {
            name,
            description: object.text("description")?,
            nullable: object.or_default("nullable")?,
            examples: object.values("examples", &ty)?,
            ty,
        })
    }
}

impl Function {
    pub(super) fn parse(
        name: &str,
        object: &mut Object,
        guest: &GuestSchema,
    ) -> Result<Self, SchemaError> {
        let parameters = object.list("parameters", Parameter::parse)?;
        let seed = object.child("seed", |seed| {
            let name: String = seed.required("parameter")?;
            let type_name: String = seed.required("type")?;
            Name::Type
                .check(&type_name)
                .map_err(|problem| seed.error(problem))?;
            seed.demand(
                !guest.all_types().any(|t| t.name == type_name && t.secret),
                "a function has no provider secret, so it cannot derive for a secret type",
            )?;
            let parameter = parameters
                .iter()
                .position(|p| p.name == name && p.ty == Type::String);
            let parameter =
                parameter.ok_or_else(|| seed.error("`parameter` must name a string parameter"))?;
            Ok(FunctionSeed {
                parameter,
                type_name,
            })
        })?;
        let function = Self {
            name: name.to_owned(),
            summary: object.text("summary")?,
            description: object.text("description")?,
            deprecated: object.message("deprecated")?,
            example: object.message("example")?,
            variadic: object.child("variadic", Parameter::parse)?,
            returns: object
                .ty("returns")?
                .ok_or_else(|| object.error("`returns` is missing"))?,
            data_source: object.child("data_source", |view| {
                Ok(DataSourceView {
                    name: view.required("name")?,
                    result: view.required("result")?,
                })
            })?,
            parameters,
            seed,
        };
        let mut names: Vec<_> = function
            .parameters
            .iter()
            .chain(&function.variadic)
            .map(|p| &p.name)
            .collect();
        names.sort();
        object.demand(
            names.windows(2).all(|pair| pair[0] != pair[1]),
            "two parameters have one name",
        )?;
        function.check_view(object, guest)?;
        Ok(function)
    }

    fn check_view(&self, object: &Object, guest: &GuestSchema) -> Result<(), SchemaError> {
        let Some(view) = &self.data_source else {
            return Ok(());
        };
        let source = guest
            .data_sources
            .get(&view.name)
            .filter(|source| !source.secret);
        let source = source.ok_or_else(|| {
            object.error("`data_source` must name a data source of this guest that is not secret")
        })?;
        let attributes = &source.block.attributes;
        object.demand(
            attributes
                .get(&view.result)
                .is_some_and(|a| a.ty == self.returns),
            "`result` must name an attribute of the type that the function returns",
        )?;
        object.demand(
            self.variadic
                .as_ref()
                .is_none_or(|rest| rest.ty == Type::Dynamic),
            "the variadic parameter of a view must be dynamic",
        )?;
        let is_argument = |p: &&Parameter| attributes.get(&p.name).is_some_and(|a| a.is_argument());
        match self.parameters.iter().find(|p| !is_argument(p)) {
            Some(p) => Err(object.error(format!("{} has no argument `{}`", view.name, p.name))),
            None => Ok(()),
        }
    }

    /// The parameter that takes the argument at a position.
    pub fn parameter(&self, position: usize) -> Option<&Parameter> {
        self.parameters.get(position).or(self.variadic.as_ref())
    }
}
