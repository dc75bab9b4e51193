//! Bounds what would make a file costly to compile, by a scan that takes time in proportion to its size.

use wasmparser::CompositeInnerType::{Func, Struct};
use wasmparser::{
    BlockType, ComponentInstance, ConstExpr, ElementItems, FunctionBody, Operator, OperatorsReader,
    Parser, Payload, TableInit, TypeRef,
};

/// What compiling grows with. `docs/reference/limits.md` has the figures of honest guests.
#[derive(Debug, Default)]
struct Cost {
    nesting: u64,
    modules: u64,
    /// An upper bound, since an inner component is expanded each time that it is instantiated.
    instantiations: u64,
    /// The same for the bytes that wire modules together.
    wiring: u64,
    signature: u64,
    fields: u64,
    types: u64,
    /// Over all types, since the collector keeps a layout for each.
    all_fields: u64,
    functions: u64,
    function_size: u64,
    /// The most locals times blocks in a function, since each local is tracked through each block.
    function_tangle: u64,
    function_values: u64,
    /// Over all functions.
    values: u64,
}

/// A module or a component, while it is being read.
#[derive(Default)]
struct Scope {
    instantiations: u64,
    wiring: u64,
    /// The parameters and results, or the fields, of each type.
    widths: Vec<u64>,
    /// The type of each.
    functions: Vec<u32>,
    tags: Vec<u32>,
    /// Its constant expressions, which are compiled as one function.
    startup: Code,
}

/// One function.
#[derive(Default)]
struct Code {
    locals: u64,
    blocks: u64,
    values: u64,
}

/// Gives what is past its bound, in words that read on from "it has".
pub(crate) fn excess(wasm: &[u8]) -> wasmparser::Result<Option<String>> {
    let cost = measure(wasm)?;
    let bounds = [
        (cost.nesting, 8, "levels of nested components"),
        (cost.modules, 1000, "modules and components"),
        (cost.instantiations, 5000, "instantiations of components"),
        (
            cost.wiring,
            16 << 20,
            "bytes of instances and aliases, once its components are expanded",
        ),
        (
            cost.signature,
            200,
            "parameters and results in one signature",
        ),
        (cost.fields, 2000, "fields in one struct"),
        (cost.types, 20_000, "types"),
        (cost.all_fields, 1_000_000, "fields of structs"),
        (cost.functions, 200_000, "functions"),
        (cost.function_size, 2 << 20, "bytes in one function"),
        (
            cost.function_tangle,
            10_000_000,
            "locals times blocks in one function",
        ),
        (
            cost.function_values,
            1_000_000,
            "units of code in one function",
        ),
        (cost.values, 60_000_000, "units of code"),
    ];
    let exceeded = bounds.into_iter().find(|(amount, most, _)| amount > most);
    Ok(exceeded.map(|(_, most, what)| format!("more than {most} {what}")))
}

fn measure(wasm: &[u8]) -> wasmparser::Result<Cost> {
    let mut cost = Cost {
        instantiations: 1,
        ..Cost::default()
    };
    let (mut scopes, mut inner_wiring) = (Vec::<Scope>::new(), 0);
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        if let Payload::Version { .. } = payload {
            scopes.push(Scope::default());
            cost.modules += 1;
            cost.nesting = cost.nesting.max(scopes.len() as u64);
        }
        let Some(scope) = scopes.last_mut() else {
            break;
        };
        let size = payload
            .as_section()
            .map_or(0, |(_, range)| range.len() as u64);
        match payload {
            Payload::ComponentInstanceSection(section) => {
                scope.wiring += size;
                for instance in section {
                    scope.instantiations +=
                        u64::from(matches!(instance?, ComponentInstance::Instantiate { .. }));
                }
            }
            Payload::InstanceSection(_)
            | Payload::ComponentAliasSection(_)
            | Payload::ComponentCanonicalSection(_)
            | Payload::ComponentImportSection(_)
            | Payload::ComponentExportSection(_) => scope.wiring += size,
            Payload::TypeSection(section) => {
                for group in section {
                    for ty in group?.types() {
                        let (signature, fields) = match &ty.composite_type.inner {
                            Func(ty) => ((ty.params().len() + ty.results().len()) as u64, 0),
                            Struct(ty) => (0, ty.fields.len() as u64),
                            _ => (0, 0),
                        };
                        scope.widths.push(signature + fields);
                        cost.signature = cost.signature.max(signature);
                        cost.fields = cost.fields.max(fields);
                        cost.all_fields += fields;
                        cost.types += 1;
                    }
                }
            }
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    match import?.ty {
                        TypeRef::Func(ty) => scope.functions.push(ty),
                        TypeRef::Tag(tag) => scope.tags.push(tag.func_type_idx),
                        _ => {}
                    }
                }
            }
            Payload::TagSection(section) => {
                for tag in section {
                    scope.tags.push(tag?.func_type_idx);
                    cost.types += 1;
                }
            }
            Payload::GlobalSection(section) => {
                for global in section {
                    scope.initializes(&global?.init_expr)?;
                }
            }
            Payload::TableSection(section) => {
                for table in section {
                    if let TableInit::Expr(expression) = table?.init {
                        scope.initializes(&expression)?;
                    }
                }
            }
            Payload::ElementSection(section) => {
                for segment in section {
                    if let ElementItems::Expressions(_, items) = segment?.items {
                        items
                            .into_iter()
                            .try_for_each(|item| scope.initializes(&item?))?;
                    }
                }
            }
            Payload::FunctionSection(section) => {
                cost.functions += u64::from(section.count());
                section
                    .into_iter()
                    .try_for_each(|ty| ty.map(|ty| scope.functions.push(ty)))?;
            }
            Payload::CodeSectionEntry(body) => {
                cost.function_size = cost.function_size.max(body.range().len() as u64);
                cost.add(&scope.function(&body)?);
            }
            Payload::End(_) => {
                let ended = scopes.pop().unwrap_or_default();
                cost.add(&ended.startup);
                // A chain of instantiations meets each component at most once.
                cost.instantiations = cost.instantiations.saturating_mul(1 + ended.instantiations);
                match scopes.is_empty() {
                    true => {
                        cost.wiring = cost
                            .instantiations
                            .saturating_mul(inner_wiring)
                            .saturating_add(ended.wiring)
                    }
                    false => inner_wiring = inner_wiring.max(ended.wiring),
                }
            }
            _ => {}
        }
    }
    Ok(cost)
}

impl Cost {
    fn add(&mut self, code: &Code) {
        let values = code.values + code.blocks + code.locals;
        let tangle = code.locals.saturating_mul(code.blocks);
        self.function_tangle = self.function_tangle.max(tangle);
        self.function_values = self.function_values.max(values);
        self.values = self.values.saturating_add(values);
    }
}

impl Scope {
    fn width(&self, ty: u32) -> u64 {
        self.widths.get(ty as usize).copied().unwrap_or(0)
    }

    fn width_in(&self, types: &[u32], index: u32) -> u64 {
        types.get(index as usize).map_or(0, |ty| self.width(*ty))
    }

    fn initializes(&mut self, expression: &ConstExpr<'_>) -> wasmparser::Result<()> {
        let code = self.code(expression.get_operators_reader())?;
        self.startup.values += code.values;
        Ok(())
    }

    fn function(&self, body: &FunctionBody<'_>) -> wasmparser::Result<Code> {
        let mut code = self.code(body.get_operators_reader()?)?;
        for declared in body.get_locals_reader()? {
            code.locals += u64::from(declared?.0);
        }
        Ok(code)
    }

    fn code(&self, operators: OperatorsReader<'_>) -> wasmparser::Result<Code> {
        use Operator::*;
        let (mut code, mut widest_block) = (Code::default(), 1);
        // For each open block, the handlers that a call or a throw in it can branch to.
        let mut handlers = vec![0];
        for operator in operators {
            let operator = operator?;
            let in_reach = handlers.last().copied().unwrap_or(0);
            let mut open = |ty, more: usize| {
                handlers.push(in_reach + more as u64);
                let BlockType::FuncType(ty) = ty else {
                    return 0;
                };
                widest_block = self.width(ty).max(widest_block);
                self.width(ty)
            };
            // One short instruction can move as many values as a signature or a struct has.
            let (blocks, values) = match operator {
                Block { blockty } | Loop { blockty } | If { blockty } => (1, open(blockty, 0)),
                TryTable { ref try_table } => {
                    let (catches, width) = (
                        &try_table.catches,
                        open(try_table.ty, try_table.catches.len()),
                    );
                    let caught = catches.iter().map(|catch| match *catch {
                        wasmparser::Catch::One { tag, .. }
                        | wasmparser::Catch::OneRef { tag, .. } => {
                            FIELD * (1 + self.width_in(&self.tags, tag))
                        }
                        _ => FIELD,
                    });
                    (1 + catches.len() as u64, width + caught.sum::<u64>())
                }
                End => {
                    handlers.pop();
                    (0, 0)
                }
                BrIf { .. }
                | BrOnNull { .. }
                | BrOnNonNull { .. }
                | BrOnCast { .. }
                | BrOnCastFail { .. } => (1, widest_block),
                BrTable { ref targets } => (0, u64::from(targets.len()) * widest_block),
                Call { function_index } | ReturnCall { function_index } => {
                    (in_reach, self.width_in(&self.functions, function_index))
                }
                CallIndirect { type_index, .. }
                | ReturnCallIndirect { type_index, .. }
                | CallRef { type_index }
                | ReturnCallRef { type_index } => (in_reach, self.width(type_index)),
                Throw { tag_index } => (in_reach, FIELD * self.width_in(&self.tags, tag_index)),
                ThrowRef => (in_reach, 0),
                StructNew { struct_type_index } | StructNewDefault { struct_type_index } => {
                    (0, FIELD * self.width(struct_type_index))
                }
                ArrayNewFixed { array_size, .. } => (0, FIELD * u64::from(array_size)),
                _ => (0, 0),
            };
            code.blocks += blocks;
            code.values = code.values.saturating_add(values + weight(&operator));
        }
        Ok(code)
    }
}

/// The units of code that store or load one field of an object.
const FIELD: u64 = 2;

/// Some instructions become many, with their checks of bounds and fuel. A unit takes the compiler
/// up to about 2 KB.
fn weight(operator: &Operator<'_>) -> u64 {
    use Operator::*;
    match operator {
        TableCopy { .. } | TableFill { .. } | TableInit { .. } | TableGrow { .. } => 45,
        MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } | MemoryGrow { .. } => 20,
        Loop { .. } | TableGet { .. } | TableSet { .. } => 15,
        CallIndirect { .. } | ReturnCallIndirect { .. } | CallRef { .. } | ReturnCallRef { .. } => {
            12
        }
        ArrayCopy { .. }
        | ArrayInitData { .. }
        | ArrayInitElem { .. }
        | ArrayNew { .. }
        | ArrayNewData { .. }
        | ArrayNewDefault { .. }
        | ArrayNewElem { .. }
        | ArrayFill { .. } => 45,
        StructNew { .. } | StructNewDefault { .. } | ArrayNewFixed { .. } | Throw { .. } => 20,
        RefCastNonNull { .. }
        | RefCastNullable { .. }
        | RefTestNonNull { .. }
        | RefTestNullable { .. }
        | BrOnCast { .. }
        | BrOnCastFail { .. } => 15,
        ArrayGet { .. } | ArrayGetS { .. } | ArrayGetU { .. } | ArraySet { .. } => 8,
        StructGet { .. }
        | StructGetS { .. }
        | StructGetU { .. }
        | StructSet { .. }
        | ArrayLen
        | ThrowRef => 3,
        Call { .. } | ReturnCall { .. } | RefFunc { .. } => 2,
        _ => 1,
    }
}
