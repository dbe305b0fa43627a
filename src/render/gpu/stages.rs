//! The shader stages of a draw, compiled for the device and kept from case to case.

use std::borrow::Cow;
use std::collections::HashMap;

use super::allocator::Allocator;
use super::confine::Confinement;
use super::rewrite::Rewrite;
use super::{gl_flat, lavapipe_uniforms};
use crate::render::built_in;
use crate::scene::Draw;
use crate::scene::program::EntryPoint;

/// A module, one of its entry points, and the override constants for it.
pub(super) struct CompiledStage<'a> {
    pub module: wgpu::ShaderModule,
    pub entry: &'a str,
    constants: Vec<(&'a str, f64)>,
}

impl CompiledStage<'_> {
    pub(super) fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions {
            constants: &self.constants,
            ..Default::default()
        }
    }
}

pub(super) struct CompiledStages<'a> {
    pub vertex: CompiledStage<'a>,
    pub fragment: CompiledStage<'a>,
}

/// What is wanted of a module.
struct ModuleRequest<'a> {
    /// Tells its source from every other.
    digest: &'a str,
    /// What wgpu's errors call it.
    label: &'a str,
    entry: &'a str,
    rewrite: Option<Rewrite>,
}

impl ModuleRequest<'_> {
    /// Stages share a module unless one of them is rewritten.
    fn key(&self) -> String {
        let Self { digest, entry, .. } = self;
        match self.rewrite {
            Some(rewrite) => format!("{digest} {entry} {rewrite:?}"),
            None => (*digest).to_owned(),
        }
    }

    fn compile(&self, allocator: &Allocator, mut ir: naga::Module) -> wgpu::ShaderModule {
        if allocator.is_gl {
            gl_flat::drop_first_sampling(&mut ir);
        } else if allocator.is_mesa {
            lavapipe_uniforms::hide_if_nudged(&mut ir);
        }
        if let Some(rewrite) = self.rewrite {
            rewrite.apply(&mut ir, self.entry);
        }

        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(self.label),
            source: wgpu::ShaderSource::Naga(Cow::Owned(ir)),
        };
        allocator.device.create_shader_module(descriptor)
    }
}

#[derive(Default)]
pub(super) struct ShaderModules {
    compiled: HashMap<String, wgpu::ShaderModule>,
}

impl ShaderModules {
    pub(super) fn stages<'a>(
        &mut self,
        allocator: &Allocator,
        draw: &'a Draw,
        confinement: &Confinement,
    ) -> CompiledStages<'a> {
        if let Some(program) = &draw.program {
            return CompiledStages {
                vertex: self.own_stage(allocator, &program.vertex, confinement.vertex),
                fragment: self.own_stage(allocator, &program.fragment, confinement.fragment),
            };
        }

        let sampling = built_in::sampling(draw);
        let placing = built_in::VERTEX_ENTRY;
        let shading = built_in::fragment_entry(draw);
        CompiledStages {
            vertex: self.built_in_stage(allocator, sampling, placing, confinement.vertex),
            fragment: self.built_in_stage(allocator, sampling, shading, confinement.fragment),
        }
    }

    fn own_stage<'a>(
        &mut self,
        allocator: &Allocator,
        stage: &'a EntryPoint,
        rewrite: Option<Rewrite>,
    ) -> CompiledStage<'a> {
        let request = ModuleRequest {
            digest: &stage.module.digest,
            label: &stage.module.file,
            entry: &stage.entry,
            rewrite,
        };
        let constants = stage
            .constants
            .iter()
            .map(|(name, value)| (name.as_str(), *value))
            .collect();
        CompiledStage {
            module: self.module(allocator, &request, || stage.module.ir.clone()),
            entry: &stage.entry,
            constants,
        }
    }

    fn built_in_stage(
        &mut self,
        allocator: &Allocator,
        sampling: &str,
        entry: &'static str,
        rewrite: Option<Rewrite>,
    ) -> CompiledStage<'static> {
        let request = ModuleRequest {
            digest: sampling,
            label: "built-in",
            entry,
            rewrite,
        };
        CompiledStage {
            module: self.module(allocator, &request, || built_in::parse(sampling)),
            entry,
            constants: Vec::new(),
        }
    }

    /// `source` is called only if the module has to be compiled.
    fn module(
        &mut self,
        allocator: &Allocator,
        request: &ModuleRequest<'_>,
        source: impl FnOnce() -> naga::Module,
    ) -> wgpu::ShaderModule {
        let kept = self.compiled.entry(request.key());
        let module = kept.or_insert_with(|| request.compile(allocator, source()));
        module.clone()
    }
}
