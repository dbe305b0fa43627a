//! Calls glslang.
//!
//! The `glslang` crate compiles only what is meant for SPIR-V, which leaves out every version before 3.30.
//! Its C interface compiles them all.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr;

use glslang::Compiler;
use glslang::limits::DEFAULT_LIMITS;
use glslang_sys as sys;
use naga::ShaderStage;

/// What a shader with no `#version` is. The text that comes here always has one.
const DEFAULT_VERSION: c_int = 110;

/// Whose rules a shader is read by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rules {
    OpenGl,
    Vulkan,
}

/// What glslang said of a text that it refused.
pub(super) struct Log(pub String);

/// Gives the name and the text of the file that is asked for, in the file with the second name.
pub(super) type Include<'a> = dyn FnMut(&str, &str) -> Option<(String, String)> + 'a;

pub(super) fn preprocess(
    text: &str,
    stage: ShaderStage,
    rules: Rules,
    include: &mut Include<'_>,
) -> Result<String, Log> {
    let text = c_string(text);
    let mut includer = Includer {
        include,
        given: Vec::new(),
    };
    let mut input = input(&text, stage, rules);
    input.callbacks.include_local = Some(call_includer);
    input.callbacks.include_system = Some(call_includer);
    input.callbacks_ctx = ptr::from_mut(&mut includer).cast();

    let shader = Shader::new(&input)?;
    // SAFETY: the shader is alive, and so are `input`, its text and its includer.
    unsafe {
        if sys::glslang_shader_preprocess(shader.0, &input) == 0 {
            return Err(shader.log());
        }
        Ok(string(sys::glslang_shader_get_preprocessed_code(shader.0)))
    }
}

/// From preprocessed text to SPIR-V, with line numbers.
pub(super) fn compile(text: &str, stage: ShaderStage, rules: Rules) -> Result<Vec<u32>, Log> {
    let text = c_string(text);
    let input = input(&text, stage, rules);
    let shader = Shader::new(&input)?;

    // SAFETY: the shader is alive, and so are `input` and its text.
    unsafe {
        sys::glslang_shader_set_preprocessed_code(shader.0, text.as_ptr());
        if sys::glslang_shader_parse(shader.0, &input) == 0 {
            return Err(shader.log());
        }
    }

    // Declared after the shader, so dropped before it.
    let program = Program::linked(&shader, &input)?;
    program.spirv(input.stage)
}

fn input(text: &CStr, stage: ShaderStage, rules: Rules) -> sys::glslang_input_t {
    let stage = match stage {
        ShaderStage::Vertex => sys::glslang_stage_t::Vertex,
        ShaderStage::Compute => sys::glslang_stage_t::Compute,
        _ => sys::glslang_stage_t::Fragment,
    };

    // Drivers let pass some of what the specification forbids.
    let mut messages =
        sys::glslang_messages_t::RELAXED_ERRORS | sys::glslang_messages_t::DISPLAY_ERROR_COLUMN;
    // With no client and no target, each version has all that OpenGL gives it.
    let mut client = sys::glslang_client_t::None;
    let mut target_language = sys::glslang_target_language_t::None;
    if rules == Rules::Vulkan {
        messages |= sys::glslang_messages_t::SPV_RULES | sys::glslang_messages_t::VULKAN_RULES;
        client = sys::glslang_client_t::Vulkan;
        target_language = sys::glslang_target_language_t::SPIRV;
    }

    sys::glslang_input_t {
        language: sys::glslang_source_t::GLSL,
        stage,
        client,
        client_version: sys::glslang_target_client_version_t::Vulkan1_1,
        target_language,
        target_language_version: sys::glslang_target_language_version_t::SPIRV1_3,
        code: text.as_ptr(),
        default_version: DEFAULT_VERSION,
        default_profile: sys::glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages,
        resource: limits(),
        callbacks: sys::glsl_include_callbacks_t {
            include_system: None,
            include_local: None,
            free_include_result: None,
        },
        callbacks_ctx: ptr::null_mut(),
    }
}

/// `ResourceLimits` is declared `repr(transparent)` over this type.
fn limits() -> *const sys::glslang_resource_t {
    static LIMITS: glslang::limits::ResourceLimits = DEFAULT_LIMITS;
    ptr::from_ref(&LIMITS).cast()
}

struct Shader(*mut sys::glslang_shader_t);

impl Shader {
    /// It points into `input`, which must outlive its use.
    fn new(input: &sys::glslang_input_t) -> Result<Self, Log> {
        Compiler::acquire().ok_or_else(|| Log("glslang cannot start".to_owned()))?;

        // These only excuse a shader from stating locations, bindings and blocks. They are given out later.
        let options = sys::glslang_shader_options_t::AUTO_MAP_BINDINGS
            | sys::glslang_shader_options_t::AUTO_MAP_LOCATIONS
            | sys::glslang_shader_options_t::VULKAN_RULES_RELAXED;

        // SAFETY: glslang is started and `input` has a text, so a shader is made.
        unsafe {
            let shader = sys::glslang_shader_create(input);
            if input.client == sys::glslang_client_t::Vulkan {
                sys::glslang_shader_set_options(shader, options.0);
            }
            Ok(Self(shader))
        }
    }

    fn log(&self) -> Log {
        // SAFETY: the shader is alive, and owns the log.
        Log(unsafe { string(sys::glslang_shader_get_info_log(self.0)) })
    }
}

impl Drop for Shader {
    fn drop(&mut self) {
        // SAFETY: nothing else deletes it.
        unsafe { sys::glslang_shader_delete(self.0) }
    }
}

struct Program(*mut sys::glslang_program_t);

impl Program {
    /// `shader` is parsed, and must outlive it.
    fn linked(shader: &Shader, input: &sys::glslang_input_t) -> Result<Self, Log> {
        // SAFETY: both are alive, and the program owns the log.
        unsafe {
            let program = Self(sys::glslang_program_create());
            sys::glslang_program_add_shader(program.0, shader.0);
            if sys::glslang_program_link(program.0, input.messages.0) == 0 {
                return Err(Log(string(sys::glslang_program_get_info_log(program.0))));
            }
            Ok(program)
        }
    }

    fn spirv(&self, stage: sys::glslang_stage_t) -> Result<Vec<u32>, Log> {
        let mut options = sys::glslang_spv_options_t {
            generate_debug_info: true,
            strip_debug_info: false,
            disable_optimizer: true,
            optimize_size: false,
            optimize_performance: false,
            disassemble: false,
            validate: false,
            emit_nonsemantic_shader_debug_info: false,
            emit_nonsemantic_shader_debug_source: false,
            compile_only: false,
            optimize_allow_expanded_id_bound: false,
            compiler_signature: ptr::null(),
            command_line_arguments: ptr::null(),
            current_working_directory: ptr::null(),
        };

        // SAFETY: the program is linked and has this stage, and `words` has the room that it asks for.
        unsafe {
            sys::glslang_program_SPIRV_generate_with_options(self.0, stage, &mut options);

            // Where it has no SPIR-V for something, it says so and carries on without it.
            let messages = string(sys::glslang_program_SPIRV_get_messages(self.0));
            if !messages.is_empty() {
                return Err(Log(messages));
            }

            let mut words = vec![0; sys::glslang_program_SPIRV_get_size(self.0)];
            sys::glslang_program_SPIRV_get(self.0, words.as_mut_ptr());
            Ok(words)
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: nothing else deletes it.
        unsafe { sys::glslang_program_delete(self.0) }
    }
}

struct Includer<'a, 'b> {
    include: &'a mut Include<'b>,
    /// glslang reads these until it is done.
    given: Vec<IncludedFile>,
}

struct IncludedFile {
    /// It points into the other two.
    result: Box<sys::glsl_include_result_t>,
    _name: CString,
    _text: CString,
}

/// # Safety
///
/// `context` points to an [`Includer`] that nothing else is using, and the names are C strings.
unsafe extern "C" fn call_includer(
    context: *mut c_void,
    asked: *const c_char,
    asker: *const c_char,
    _depth: usize,
) -> *mut sys::glsl_include_result_t {
    // SAFETY: as the caller promises.
    let (includer, asked, asker) = unsafe {
        (
            &mut *context.cast::<Includer<'_, '_>>(),
            string(asked),
            string(asker),
        )
    };
    let Some((name, text)) = (includer.include)(&asked, &asker) else {
        return ptr::null_mut();
    };

    let name = c_string(&name);
    let text = c_string(&text);
    let result = Box::new(sys::glsl_include_result_t {
        header_name: name.as_ptr(),
        header_data: text.as_ptr(),
        header_length: text.count_bytes(),
    });
    includer.given.push(IncludedFile {
        result,
        _name: name,
        _text: text,
    });
    includer
        .given
        .last_mut()
        .map_or(ptr::null_mut(), |file| &raw mut *file.result)
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// # Safety
///
/// `text` is null or a C string.
unsafe fn string(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(text) }
        .to_string_lossy()
        .into_owned()
}
