#include "runtime/context.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

#include <gpuduel/reference.hpp>

#include "core/device_choice.hpp"
#include "runtime/compute_form.hpp"
#include "runtime/driver_checks.hpp"
#include "runtime/probes.hpp"

namespace gpuduel::gl {
namespace {

std::string text_of(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

DeviceKind kind_of(const std::string& renderer) {
  const auto is_named = [&](const char* name) { return renderer.find(name) != std::string::npos; };
  constexpr std::array software{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
  return std::ranges::any_of(software, is_named) ? DeviceKind::software : DeviceKind::gpu;
}

std::string device_uuid() {
  if (GLAD_GL_EXT_memory_object == 0) return "";
  std::array<GLubyte, GL_UUID_SIZE_EXT> bytes{};
  glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, bytes.data());
  return uuid_text(std::as_bytes(std::span(bytes)));
}

/// A power of two, so that shaders fold by shifting.
int longest_side() {
  GLint texture = 0;
  std::array<GLint, 2> viewport{};
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture);
  glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  return static_cast<int>(std::bit_floor<unsigned>(std::min({texture, viewport[0], viewport[1], 32768})));
}

Index dedicated_memory() {
  GLint kilobytes = 0;
  if (GLAD_GL_NVX_gpu_memory_info != 0) glGetIntegerv(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX, &kilobytes);
  return Index{kilobytes} * 1024;
}

GLuint64 nanoseconds(const Object& query) {
  GLuint64 time = 0;
  glGetQueryObjectui64v(query.name(), GL_QUERY_RESULT, &time);
  return time;
}

}  // namespace

Context::Context(std::unique_ptr<Platform> platform, Profile profile)
    : platform_(std::move(platform)), is_wide_(profile == Profile::wide) {
  const Scope scope(*this);
  if (gladLoadGL(platform_->loader()) < GLAD_MAKE_VERSION(4, 1))
    throw DeviceError("no OpenGL 4.1 context is current");
  if (is_wide_ && (GLAD_GL_ARB_compute_shader == 0 || GLAD_GL_ARB_shader_image_load_store == 0))
    throw DeviceError("the driver has no compute shaders");
  if (platform_->is_borrowed()) owners_state_.emplace();
  info_.name = text_of(GL_RENDERER);
  info_.kind = kind_of(info_.name);
  info_.driver = fmt::format("OpenGL {}, through {}", text_of(GL_VERSION), platform_->name());
  if (info_.kind == DeviceKind::gpu) info_.uuid = device_uuid();
  // Mesa has the extension too, but gives a built-in GPU only the small part that is set aside for it.
  if (text_of(GL_VENDOR).starts_with("NVIDIA")) info_.memory_bytes = dedicated_memory();
  max_side_ = longest_side();
  auto objects = std::make_unique<Objects>();
  glBindVertexArray(objects->no_vertices.name());
  glDisable(GL_DITHER);
  check_errors("opening the context");
  objects_ = std::move(objects);
}

Context::~Context() {
  const FloatMode plain_ieee(Subnormals::keep);  // A driver computes even as it cleans up.
  try {
    const Scope scope(*this);
    objects_.reset();
  } catch (const DeviceError&) {
    std::ignore = objects_.release();  // They went with the context.
  }
  platform_.reset();
}

void Context::enter() {
  platform_->enter();
  if (!objects_ || !platform_->is_borrowed()) return;
  if (!objects_->mark.is_current())
    throw DeviceError("the adopted OpenGL context is not the current one of this thread, or was lost");
  owners_state_.emplace();
  bind_no_vertices();
}

void Context::leave() noexcept {
  if (objects_) health().forget();
  owners_state_.reset();
  platform_->leave();
}

std::unique_ptr<gpuduel::Workspace> Context::make_workspace() {
  // A job that ended in an exception may have left these behind, and the next is not to blame for them.
  health().forget();
  take_error();
  health().require_context();
  return std::make_unique<Workspace>(*this);
}

std::shared_ptr<const LinkedProgram> Context::link(const ProgramSpec& spec, int fold) {
  Defines defines = spec.defines;
  defines["FOLD"] = fold;
  std::vector<Stage> stages;
  if (!spec.fragment.empty()) stages.push_back({GL_FRAGMENT_SHADER, {spec.fragment, defines, *spec.files}});
  if (!spec.geometry.empty()) stages.push_back({GL_GEOMETRY_SHADER, {spec.geometry, defines, *spec.files}});
  stages.push_back({GL_VERTEX_SHADER, {spec.vertex, defines, *spec.files}});

  std::string key = spec.fragment + '\n' + spec.captured;
  for (const Stage& stage : stages) key += stage.source.text();
  std::shared_ptr<const LinkedProgram>& program = objects_->programs[key];
  if (program) return program;
  if (is_wide_ && !spec.fragment.empty() && spec.geometry.empty() && spec.vertex == ProgramSpec{}.vertex) {
    // Any other program is linked as it is, and the job declines only if it comes to draw with it.
    if (std::optional<ShaderSource> compute = compute_form_of(stages.front().source))
      stages = {{GL_COMPUTE_SHADER, std::move(*compute)}};
  }
  program = std::make_shared<const LinkedProgram>(stages, spec.captured);
  return program;
}

std::optional<double> Context::time(const std::function<void()>& work) {
  health().expect(0);
  glQueryCounter(objects_->start.name(), GL_TIMESTAMP);
  work();
  glQueryCounter(objects_->stop.name(), GL_TIMESTAMP);
  glFinish();
  health().require_context();  // A dead one might never answer.
  // A software renderer's timer misses the time that its threads spend drawing.
  if (info_.kind != DeviceKind::gpu) return {};
  return static_cast<double>(nanoseconds(objects_->stop) - nanoseconds(objects_->start)) / 1e6;
}

void Context::flush_caches() {
  if (info_.kind != DeviceKind::gpu) return;
  if (!objects_->flush.run) {
    objects_->flush_workspace = std::make_unique<Workspace>(*this);
    objects_->flush = gl::make_probe(Ceiling::read, *objects_->flush_workspace, info_.kind);
  }
  objects_->flush.run();
  objects_->flush_workspace->finish();
}

std::optional<Probe> Context::make_probe(Ceiling ceiling, gpuduel::Workspace& workspace) {
  if (is_wide_ && ceiling == Ceiling::scatter) return {};
  return gl::make_probe(ceiling, dynamic_cast<Workspace&>(workspace), info_.kind);
}

std::vector<BrokenAssumption> Context::broken_assumptions() {
  const Scope scope(*this);
  Workspace gpu(*this);
  return check_driver(gpu, !is_wide_);
}

}  // namespace gpuduel::gl
