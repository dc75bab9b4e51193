//! Defines a resource, a data source or an ephemeral resource.

use crate::{Attributes, Context, Object, Plan, Result, Value};

/// A type that makes the results `R` from the arguments `A`. Define it as a `const`.
///
/// The list of the [`Guest`](crate::Guest) that holds it decides whether it is a resource, a data
/// source or an ephemeral resource, and it may be in several. Imports, upgrades, sealing and
/// the refusal of a replace apply to resources only. Its description is the doc comment of `A`.
#[must_use]
pub struct Resource<A, R> {
    definition: Definition,
    generate: fn(A, &mut Context) -> Result<R>,
}

/// A state of an older schema version or of another type, for [`Resource::upgrade`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stored {
    /// Differs from the resource's name when a `moved` block changes the type.
    pub type_name: String,
    /// The schema version that wrote the state.
    pub version: u32,
    /// The attributes, read without a schema.
    pub state: Value,
}

impl Stored {
    /// For unit tests.
    pub fn new(type_name: &str, version: u32, state: Value) -> Self {
        Self {
            type_name: type_name.to_owned(),
            version,
            state,
        }
    }
}

/// Whether an imported result satisfies a configuration, for [`Resource::adopt`].
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// It does, and is kept.
    Fits,
    /// It does, and is kept with the computed attributes in this mapping restated.
    Restates(Value),
    /// It breaks the rule named here, and is replaced. The text must not quote the result.
    Breaks(String),
    /// An unknown argument leaves the question open, which fails the plan.
    Undecided,
}

type Validate = fn(&Value, &mut Context) -> Result<()>;
type PlanHook = fn(&mut Plan, &mut Context) -> Result<()>;
type ReadId = fn(&str, &mut Context) -> Result<Value>;
type Adopt = fn(&Value, &Value) -> Result<Verdict>;
type Upgrade = fn(Stored, &mut Context) -> Result<Value>;
type Normalize = fn(&str, Value) -> Result<Value>;

/// The part of a [`Resource`] that is not generic.
pub struct Definition {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) description: Option<&'static str>,
    pub(crate) deprecated: &'static str,
    pub(crate) example: &'static str,
    pub(crate) arguments: fn() -> Attributes,
    pub(crate) results: fn() -> Attributes,
    pub(crate) amend: fn(Attributes) -> Attributes,
    pub(crate) seed: Option<&'static str>,
    pub(crate) verbatim: bool,
    pub(crate) keepers: Option<&'static str>,
    pub(crate) secret: bool,
    pub(crate) seal: bool,
    pub(crate) seal_only: bool,
    pub(crate) refuse_replace: &'static str,
    pub(crate) version: u32,
    pub(crate) moves_from: &'static [&'static str],
    pub(crate) validate: Option<Validate>,
    pub(crate) plan: Option<PlanHook>,
    pub(crate) import: Option<Import>,
    pub(crate) adopt: Option<Adopt>,
    pub(crate) upgrade: Option<Upgrade>,
    pub(crate) normalize: Option<Normalize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Import {
    pub(crate) read: ReadId,
    pub(crate) description: &'static str,
    pub(crate) examples: &'static [&'static str],
}

impl<A: Object, R: Object> Resource<A, R> {
    /// `generate` runs when the arguments are known and a result is missing: in the plan, and again
    /// at apply. With the same arguments and seed, it must give the same results.
    pub const fn new(name: &'static str, generate: fn(A, &mut Context) -> Result<R>) -> Self {
        let definition = Definition {
            name,
            doc: A::DOC,
            description: None,
            deprecated: "",
            example: "",
            arguments: A::attributes,
            results: R::attributes,
            amend: std::convert::identity,
            seed: None,
            verbatim: false,
            keepers: None,
            secret: false,
            seal: false,
            seal_only: false,
            refuse_replace: "",
            version: 0,
            moves_from: &[],
            validate: None,
            plan: None,
            import: None,
            adopt: None,
            upgrade: None,
            normalize: None,
        };
        Self {
            definition,
            generate,
        }
    }

    /// Markdown, in place of the doc comment of the arguments.
    pub const fn description(mut self, text: &'static str) -> Self {
        self.definition.description = Some(text);
        self
    }

    /// Terraform warns with this message whoever uses the type.
    pub const fn deprecated(mut self, message: &'static str) -> Self {
        self.definition.deprecated = message;
        self
    }

    /// HCL for the reference page.
    pub const fn example(mut self, hcl: &'static str) -> Self {
        self.definition.example = hcl;
        self
    }

    /// Adds the argument `seed`, from which the host derives the seed, so that the results repeat
    /// and are known in the plan. A data source requires it. To read it, also make it a field.
    pub const fn seed(self) -> Self {
        self.seed_named("seed")
    }

    /// Like [`seed`](Self::seed), under another name.
    pub const fn seed_named(mut self, argument: &'static str) -> Self {
        self.definition.seed = Some(argument);
        self
    }

    /// The guest seeds a generator of its own from the seed's text, so keepers play no part in the
    /// result and any change of the seed replaces the resource.
    pub const fn verbatim(mut self) -> Self {
        self.definition.verbatim = true;
        self
    }

    /// Adds the argument `keepers`, a map whose entries replace the resource and enter the seed.
    pub const fn keepers(self) -> Self {
        self.keepers_named("keepers")
    }

    /// Like [`keepers`](Self::keepers), under another name.
    pub const fn keepers_named(mut self, argument: &'static str) -> Self {
        self.definition.keepers = Some(argument);
        self
    }

    /// The results are secrets: they stay out of plans, and a seed needs the provider's `secret`.
    /// Also mark them `sensitive`.
    pub const fn secret(mut self) -> Self {
        self.definition.secret = true;
        self
    }

    /// For `P_x`, the host also serves `P_sealed_x`, whose sensitive results the state holds only
    /// encrypted. They must be top-level strings. The guest sees plain values under either name.
    pub const fn seal(mut self) -> Self {
        self.definition.seal = true;
        self
    }

    /// Like [`seal`](Self::seal), but the type itself is sealed, and there is no clear one.
    pub const fn seal_only(mut self) -> Self {
        self.definition.seal_only = true;
        self
    }

    /// A replace by `-replace` or `replace_triggered_by` fails in the plan, and a taint warns.
    /// `way_out` tells the user what to do instead.
    pub const fn refuse_replace(mut self, way_out: &'static str) -> Self {
        self.definition.refuse_replace = way_out;
        self
    }

    /// Changes the finished attributes, for what the forms of one type do not share.
    pub const fn attributes(mut self, amend: fn(Attributes) -> Attributes) -> Self {
        self.definition.amend = amend;
        self
    }

    /// Checks rules that span attributes, given the configuration with its defaults. Reading an
    /// unknown with `?` ends the check, and Terraform repeats it once the value is known.
    ///
    /// It also runs for existing resources and on destroy. So refuse here only what could never
    /// have been created, and the rest in `generate`.
    pub const fn validate(mut self, validate: Validate) -> Self {
        self.definition.validate = Some(validate);
        self
    }

    /// Sees every plan request before `generate`, also one with unknowns, and may change which
    /// paths replace the resource. Reading an unknown with `?` is an error here.
    pub const fn plan(mut self, hook: PlanHook) -> Self {
        self.definition.plan = Some(hook);
        self
    }

    /// Offers import. `read` turns an id into a mapping of attributes, and those that it leaves out
    /// get their defaults. `description` and the `examples` of ids are for the reference page and
    /// for `tfwasm test`.
    pub const fn import(
        mut self,
        read: ReadId,
        description: &'static str,
        examples: &'static [&'static str],
    ) -> Self {
        self.definition.import = Some(Import {
            read,
            description,
            examples,
        });
        self
    }

    /// Judges an imported result against the first configuration that differs from it. `judge` gets
    /// the prior state and then the configured arguments. Reading an unknown with `?` gives
    /// [`Verdict::Undecided`].
    pub const fn adopt(mut self, judge: Adopt) -> Self {
        self.definition.adopt = Some(judge);
        self
    }

    /// Sets the schema version. `upgrade` brings older states, and those of the types in
    /// [`moves_from`](Self::moves_from), to it. It should leave null what it cannot know.
    pub const fn upgrade(mut self, version: u32, upgrade: Upgrade) -> Self {
        self.definition.version = version;
        self.definition.upgrade = Some(upgrade);
        self
    }

    /// Other types that a `moved` block may bring here, through [`upgrade`](Self::upgrade).
    pub const fn moves_from(mut self, type_names: &'static [&'static str]) -> Self {
        self.definition.moves_from = type_names;
        self
    }

    /// Maps a value of an attribute that declares `normalize` to any canonical form. `canonical`
    /// gets the attribute's path, such as `rule.protocol`, and the value. A new spelling with the
    /// same form as the prior one changes nothing.
    pub const fn normalize(mut self, canonical: Normalize) -> Self {
        self.definition.normalize = Some(canonical);
        self
    }
}

/// A [`Resource`] with any arguments and results.
pub trait AnyResource: Sync {
    #[doc(hidden)]
    fn definition(&self) -> &Definition;

    #[doc(hidden)]
    fn generate(&self, proposed: Value, context: &mut Context) -> Result<Value>;
}

impl<A: Object, R: Object> AnyResource for Resource<A, R> {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn generate(&self, proposed: Value, context: &mut Context) -> Result<Value> {
        let arguments = proposed.read()?;
        drop(proposed);
        (self.generate)(arguments, context).map(Into::into)
    }
}
