//! Defines a provider function.

use crate::{Attribute, Attributes, Context, Diagnostic, Object, Result, Step, Typed, Value};

/// A function whose parameters are the fields of `P`, in order, and which returns an `R`. Define it
/// as a `const`. Its description is the doc comment of `P`.
#[must_use]
pub struct Function<P, R> {
    signature: Signature,
    call: fn(P, &mut Context) -> Result<R>,
}

/// The part of a [`Function`] that is not generic.
pub struct Signature {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) deprecated: &'static str,
    pub(crate) example: &'static str,
    pub(crate) parameters: fn() -> Attributes,
    pub(crate) returns: fn() -> Attribute,
    pub(crate) variadic: bool,
    pub(crate) seed: Option<(&'static str, &'static str)>,
    pub(crate) data_source: Option<(&'static str, &'static str)>,
    names: &'static [&'static str],
}

impl<P: Object, R: Typed> Function<P, R> {
    /// A function that runs `call`. Equal arguments must give equal results.
    pub const fn new(name: &'static str, call: fn(P, &mut Context) -> Result<R>) -> Self {
        let signature = Signature {
            name,
            doc: P::DOC,
            summary: "",
            deprecated: "",
            example: "",
            parameters: P::attributes,
            returns: R::attribute,
            variadic: false,
            seed: None,
            data_source: None,
            names: P::FIELDS,
        };
        Self { signature, call }
    }

    /// A function that the host answers with the attribute `result` of a data source. Each
    /// parameter sets the argument of its name, and a variadic `Vec<Value>` takes one object with
    /// the other arguments.
    pub const fn view(name: &'static str, data_source: &'static str, result: &'static str) -> Self {
        let mut view = Self::new(name, |_, _| Err(Diagnostic::invalid("read by the host")));
        view.signature.data_source = Some((data_source, result));
        view
    }

    /// One line that says what it returns.
    pub const fn summary(mut self, text: &'static str) -> Self {
        self.signature.summary = text;
        self
    }

    /// Terraform warns with this message whoever calls the function.
    pub const fn deprecated(mut self, message: &'static str) -> Self {
        self.signature.deprecated = message;
        self
    }

    /// HCL for the reference page.
    pub const fn example(mut self, hcl: &'static str) -> Self {
        self.signature.example = hcl;
        self
    }

    /// The last parameter, a `Vec`, takes all remaining arguments.
    pub const fn variadic(mut self) -> Self {
        self.signature.variadic = true;
        self
    }

    /// The call gets the seed that the type `type_name` derives from this string parameter.
    pub const fn seed(mut self, parameter: &'static str, type_name: &'static str) -> Self {
        self.signature.seed = Some((parameter, type_name));
        self
    }
}

impl Signature {
    /// The arguments as a mapping by parameter name.
    pub(crate) fn name_arguments(&self, arguments: Value) -> Value {
        let mut arguments = match arguments {
            Value::Sequence(arguments) => arguments,
            _ => Vec::new(),
        };
        if self.variadic {
            let fixed = self.names.len().saturating_sub(1);
            let rest = arguments.split_off(fixed.min(arguments.len()));
            arguments.push(Value::Sequence(rest));
        }
        let names = self.names.iter().map(|name| (*name).to_owned());
        Value::Mapping(names.zip(arguments).collect())
    }

    /// Turns a path that starts at a parameter's name into the index of the argument.
    pub(crate) fn locate(&self, mut error: Diagnostic) -> Diagnostic {
        if let Some(Step::Name(name)) = error.path.first() {
            let index = self.names.iter().position(|other| other == name);
            let index = index.map(|index| match error.path.get(1) {
                Some(Step::Index(rest)) if self.variadic && index + 1 == self.names.len() => {
                    index + rest
                }
                _ => index,
            });
            error.path = Vec::from_iter(index.map(Step::Index));
        }
        error
    }
}

/// A [`Function`] with any parameters and result.
pub trait AnyFunction: Sync {
    #[doc(hidden)]
    fn signature(&self) -> &Signature;

    #[doc(hidden)]
    fn call(&self, arguments: Value, context: &mut Context) -> Result<Value>;
}

impl<P: Object, R: Typed> AnyFunction for Function<P, R> {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn call(&self, arguments: Value, context: &mut Context) -> Result<Value> {
        let parameters = arguments.read()?;
        drop(arguments);
        (self.call)(parameters, context).map(Into::into)
    }
}
