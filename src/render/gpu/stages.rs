//! The shader stages of a draw, compiled for the device and kept from case to case.

use std::borrow::Cow;
use std::collections::HashMap;

use super::allocator::Allocator;
use super::confine::Confinement;
use super::rewrite::Rewrite;
use super::{gl_flat, slots};
use crate::render::built_in;
use crate::scene::Draw;
use crate::scene::program::{EntryPoint, pipeline_key};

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
    fn key(&self) -> String {
        let Self {
            digest,
            entry,
            rewrite,
            ..
        } = self;
        format!("{digest} {entry} {rewrite:?}")
    }

    fn compile(&self, allocator: &Allocator, mut ir: naga::Module) -> KeptModule {
        if allocator.is_gl {
            gl_flat::drop_first_sampling(&mut ir);
        }
        if let Some(rewrite) = self.rewrite {
            rewrite.apply(&mut ir, self.entry);
        }

        let overrides = ir.overrides.iter();
        let constants = overrides
            .filter_map(|(_, constant)| pipeline_key(constant))
            .collect();
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(self.label),
            source: wgpu::ShaderSource::Naga(Cow::Owned(ir)),
        };
        let module = allocator.device.create_shader_module(descriptor);
        KeptModule { module, constants }
    }
}

struct KeptModule {
    module: wgpu::ShaderModule,
    /// The keys of its override constants.
    constants: Vec<String>,
}

#[derive(Default)]
pub(super) struct ShaderModules {
    compiled: HashMap<String, KeptModule>,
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

    pub(super) fn own_stage<'a>(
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
        let kept = self.module(allocator, &request, || slots::module_of(stage, allocator));

        // wgpu refuses a value for a constant that the stage has no use for.
        let needed = stage
            .constants
            .iter()
            .filter(|(key, _)| kept.constants.contains(key));
        let constants = needed.map(|(key, value)| (key.as_str(), *value)).collect();
        CompiledStage {
            module: kept.module.clone(),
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
            module: self
                .module(allocator, &request, || built_in::parse(sampling))
                .module
                .clone(),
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
    ) -> &KeptModule {
        let kept = self.compiled.entry(request.key());
        kept.or_insert_with(|| request.compile(allocator, source()))
    }
}
