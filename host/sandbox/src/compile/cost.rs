//! Bounds what would make a file costly to compile, by a scan that takes time in proportion to its size.

use wasmparser::{ComponentInstance, FunctionBody, Operator, Parser, Payload};

/// What compiling grows with. `docs/concepts/security.md` has the figures of honest guests.
#[derive(Debug, Default)]
struct Cost {
    nesting: u64,
    modules: u64,
    /// An upper bound, since an inner component is expanded each time that it is instantiated.
    instantiations: u64,
    /// The same for the bytes that wire modules together.
    wiring: u64,
    signature: u64,
    types: u64,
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
    /// The most parameters and results of each type, and then the type of each function.
    signatures: Vec<u64>,
    functions: Vec<u32>,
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
        (cost.types, 20_000, "function types"),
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
                        let width = match &ty.composite_type.inner {
                            wasmparser::CompositeInnerType::Func(ty) => {
                                ty.params().len() + ty.results().len()
                            }
                            _ => 0,
                        };
                        scope.signatures.push(width as u64);
                        cost.signature = cost.signature.max(width as u64);
                        cost.types += 1;
                    }
                }
            }
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    if let wasmparser::TypeRef::Func(ty) = import?.ty {
                        scope.functions.push(ty);
                    }
                }
            }
            Payload::FunctionSection(section) => {
                cost.functions += u64::from(section.count());
                section
                    .into_iter()
                    .try_for_each(|ty| ty.map(|ty| scope.functions.push(ty)))?;
            }
            Payload::CodeSectionEntry(body) => measure_function(&body, scope, &mut cost)?,
            Payload::End(_) => {
                let ended = scopes.pop().unwrap_or_default();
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

fn measure_function(
    body: &FunctionBody<'_>,
    module: &Scope,
    cost: &mut Cost,
) -> wasmparser::Result<()> {
    let of_type = |ty: u32| module.signatures.get(ty as usize).copied().unwrap_or(0);
    let (mut locals, mut blocks, mut values, mut widest_block) = (0, 0, 0, 1);
    for declared in body.get_locals_reader()? {
        locals += u64::from(declared?.0);
    }
    for operator in body.get_operators_reader()? {
        let operator = operator?;
        values += weight(&operator);
        // One short instruction can move as many values as a signature has.
        values += match operator {
            Operator::Block { blockty } | Operator::Loop { blockty } | Operator::If { blockty } => {
                blocks += 1;
                let wasmparser::BlockType::FuncType(ty) = blockty else {
                    continue;
                };
                widest_block = of_type(ty).max(widest_block);
                of_type(ty)
            }
            Operator::BrIf { .. } => {
                blocks += 1;
                widest_block
            }
            Operator::BrTable { targets } => u64::from(targets.len()) * widest_block,
            Operator::Call { function_index } | Operator::ReturnCall { function_index } => module
                .functions
                .get(function_index as usize)
                .map_or(0, |ty| of_type(*ty)),
            Operator::CallIndirect { type_index, .. }
            | Operator::ReturnCallIndirect { type_index, .. }
            | Operator::CallRef { type_index } => of_type(type_index),
            _ => 0,
        };
    }
    values += blocks + locals;
    cost.function_size = cost.function_size.max(body.range().len() as u64);
    cost.function_tangle = cost.function_tangle.max(locals.saturating_mul(blocks));
    cost.function_values = cost.function_values.max(values);
    cost.values = cost.values.saturating_add(values);
    Ok(())
}

/// Some instructions become many, with their checks of bounds, fuel and time. A unit takes the compiler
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
        Call { .. } | ReturnCall { .. } | RefFunc { .. } => 2,
        _ => 1,
    }
}
