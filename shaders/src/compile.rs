//! GLSL to SPIR-V, through shaderc.

use std::path::Path;

pub use shaderc::ShaderKind;
use shaderc::{CompileOptions, Compiler, EnvVersion, IncludeType, OptimizationLevel, ResolvedInclude, TargetEnv};

/// Includes nested deeper than this are taken for a cycle.
const INCLUDE_DEPTH: usize = 32;

/// Compiles `source`, which errors call `name`. `#include "..."` is read beside the including file, and
/// `#include <...>` comes from `standard`.
pub fn compile(
    source: &str,
    name: &str,
    kind: ShaderKind,
    defines: &[&str],
    standard: impl Fn(&str) -> Option<String>,
) -> Result<Vec<u32>, String> {
    let compiler = Compiler::new().map_err(|error| error.to_string())?;
    let mut options = CompileOptions::new().map_err(|error| error.to_string())?;
    // From Vulkan 1.3 on, `discard` compiles to an instruction that needs a feature a host may not have enabled.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_optimization_level(OptimizationLevel::Performance);
    for define in defines {
        options.add_macro_definition(define, None);
    }
    options.set_include_callback(|requested, style, from, depth| {
        if depth > INCLUDE_DEPTH {
            return Err(format!("includes nest more than {INCLUDE_DEPTH} deep"));
        }
        if style == IncludeType::Standard {
            let content = standard(requested).ok_or("Embrasure has no such include")?;
            return Ok(ResolvedInclude { resolved_name: requested.into(), content });
        }
        let path = Path::new(from).with_file_name(requested);
        let content = std::fs::read_to_string(&path).map_err(|error| error.to_string())?;
        Ok(ResolvedInclude { resolved_name: path.display().to_string(), content })
    });
    // Editors on Windows start a file with a byte-order mark, which GLSL does not allow.
    let source = source.trim_start_matches('\u{feff}');
    if source.contains('\0') || name.contains('\0') {
        return Err(format!("{name}: is not GLSL text"));
    }
    match compiler.compile_into_spirv(source, kind, name, "main", Some(&options)) {
        Ok(module) => Ok(module.as_binary().to_vec()),
        Err(shaderc::Error::CompilationError(_, log)) => Err(log.trim().into()),
        Err(error) => Err(format!("{name}: {error}")),
    }
}
