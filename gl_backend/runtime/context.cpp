#include "runtime/context.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

#include "core/device_choice.hpp"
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

GLuint64 nanoseconds(const Object& query) {
  GLuint64 time = 0;
  glGetQueryObjectui64v(query.name(), GL_QUERY_RESULT, &time);
  return time;
}

}  // namespace

Context::Context(std::unique_ptr<Platform> platform) : platform_(std::move(platform)) {
  const Scope scope(*this);
  if (gladLoadGL(platform_->loader()) < GLAD_MAKE_VERSION(4, 1))
    throw DeviceError("no OpenGL 4.1 context is current");
  info_.name = text_of(GL_RENDERER);
  info_.kind = kind_of(info_.name);
  info_.driver = fmt::format("OpenGL {}, through {}", text_of(GL_VERSION), platform_->name());
  if (info_.kind == DeviceKind::gpu) info_.uuid = device_uuid();
  max_side_ = longest_side();
  check_errors("opening the context");
  objects_ = std::make_unique<Objects>();
  set_defaults();
}

Context::~Context() {
  try {
    const Scope scope(*this);
    objects_.reset();
  } catch (const DeviceError&) {
    std::ignore = objects_.release();  // They went with the context.
  }
}

void Context::enter() {
  platform_->enter();
  if (objects_) set_defaults();
}

/// What passes and transfers rely on and do not set. The owner of an adopted context may have changed it.
void Context::set_defaults() const {
  glBindVertexArray(objects_->no_vertices.name());
  for (const GLenum capability :
       {GL_CULL_FACE, GL_STENCIL_TEST, GL_RASTERIZER_DISCARD, GL_COLOR_LOGIC_OP, GL_DITHER}) {
    glDisable(capability);
  }
  for (const GLenum setting : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS,
                               GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}) {
    glPixelStorei(setting, 0);
  }
  glPixelStorei(GL_PACK_ALIGNMENT, 4);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  glPointSize(1);
  glDepthMask(GL_TRUE);
}

std::shared_ptr<const LinkedProgram> Context::link(const ProgramSpec& spec) {
  Defines defines = spec.defines;
  defines["FOLD"] = max_side_;
  std::vector<Stage> stages;
  if (!spec.fragment.empty()) stages.push_back({GL_FRAGMENT_SHADER, {spec.fragment, defines, *spec.files}});
  if (!spec.geometry.empty()) stages.push_back({GL_GEOMETRY_SHADER, {spec.geometry, defines, *spec.files}});
  stages.push_back({GL_VERTEX_SHADER, {spec.vertex, defines, *spec.files}});

  std::string key = spec.fragment + '\n' + spec.captured;
  for (const Stage& stage : stages) key += stage.source.text();
  std::shared_ptr<const LinkedProgram>& program = objects_->programs[key];
  if (!program) program = std::make_shared<const LinkedProgram>(stages, spec.captured);
  return program;
}

std::optional<double> Context::time(const std::function<void()>& work) {
  glQueryCounter(objects_->start.name(), GL_TIMESTAMP);
  work();
  glQueryCounter(objects_->stop.name(), GL_TIMESTAMP);
  glFinish();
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
  return gl::make_probe(ceiling, dynamic_cast<Workspace&>(workspace), info_.kind);
}

}  // namespace gpuduel::gl
