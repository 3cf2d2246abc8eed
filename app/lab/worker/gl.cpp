// The functions of gpuduel/lab/gl.hpp, on the GL runtime.
#include <gpuduel/lab/gl.hpp>

#include <deque>

#include <gpuduel/gl/workspace.hpp>

#include "gl_backend/runtime/backend.hpp"
#include "lab/worker/worker.hpp"

namespace gpuduel::lab {
namespace {

/// What one call of a driver has made.
struct DriverState {
  Device& device;
  gl::Workspace& workspace;
  const Files& shaders;
  std::deque<gl::Texture> textures;
  /// By the names of the fragment shader and of any vertex shader.
  std::map<std::pair<std::string, std::string>, gl::Program> programs;
  Index passes = 0;
};

DriverState* state = nullptr;

ElementType element_type(Texel type) {
  return std::array{ElementType::f32, ElementType::i32, ElementType::u32}.at(type);
}

Texture keep(gl::Texture texture) {
  const auto texels = static_cast<int>(texture.size() / texture.info().packing.channels);
  state->textures.push_back(std::move(texture));
  return {.id = static_cast<int>(state->textures.size()) - 1, .size = texels};
}

gl::Texture& find(Texture handle) {
  if (handle.id < 0 || handle.id >= std::ssize(state->textures))
    throw DriverProblem("a texture was never made");
  return state->textures[handle.id];
}

Texture upload(Texel type, const Shape& shape, const Table& table) {
  gl::Texture texture = state->workspace.input({.name = "input", .type = element_type(type), .shape = shape});
  with_32_bit_type(element_type(type), [&]<class T>(T) {
    texture.upload(AnyArray(shape, std::vector<T>(table.values.begin(), table.values.end())));
  });
  return keep(std::move(texture));
}

Texture make(Texel type, const Shape& shape, int channels) {
  const Texture made = keep(state->workspace.scratch(
      {.name = "target", .type = element_type(type), .shape = shape, .packing = {.channels = channels}}));
  state->workspace.arrays().back()->poison();
  return made;
}

const gl::Program& program_of(const std::string& fragment, const std::string& vertex = {}) {
  const std::pair names(fragment, vertex);
  if (const auto found = state->programs.find(names); found != state->programs.end()) return found->second;
  gl::ProgramSpec spec{.fragment = fragment, .files = &state->shaders};
  require_plain_shader(fragment, state->shaders);
  if (!vertex.empty()) {
    require_plain_shader(vertex, state->shaders);
    spec.vertex = vertex;
  }
  try {
    return state->programs.emplace(names, state->workspace.program(spec)).first->second;
  } catch (const DeviceError& error) {
    throw SourceProblem(error.what());
  }
}

gl::Pass translate(const Pass& pass) {
  ++state->passes;
  gl::Pass whole{.into = find(pass.into)};
  for (const Binding& binding : pass.textures)
    whole.textures.push_back({binding.name, find(binding.texture)});
  for (const Uniform& uniform : pass.uniforms) whole.uniforms.emplace_back(uniform.name, uniform.value);
  return whole;
}

}  // namespace

std::shared_ptr<Device> open_gl() { return gl::open_context({}); }

void with_gl(Device& device, const Files& shaders, void (*drive)()) {
  const Device::Scope scope(device);
  const std::unique_ptr<Workspace> workspace = device.make_workspace();
  DriverState made{
      .device = device, .workspace = dynamic_cast<gl::Workspace&>(*workspace), .shaders = shaders};
  state = &made;
  drive();
  state = nullptr;
}

Texture upload_grid(Texel type, const Table& table) {
  return upload(type, {table.rows, table.columns}, table);
}
Texture upload_list(Texel type, const Table& table) { return upload(type, {table.size()}, table); }

Texture make_grid(Texel type, int rows, int columns, int channels) {
  return make(type, {rows, columns * channels}, channels);
}

Texture make_list(Texel type, int size, int channels) { return make(type, {size * channels}, channels); }

std::vector<double> download(Texture texture) {
  const AnyArray array = find(texture).download();
  return with_32_bit_type(array.type(), [&]<class T>(T) {
    const Array<T> values = array.as<T>();
    return std::vector<double>(values.begin(), values.end());
  });
}

void draw(const Pass& pass) { program_of(pass.shader).draw(translate(pass)); }
long count_fragments(const Pass& pass) { return program_of(pass.shader).count(translate(pass)); }

void add_points(const char* vertex_shader, int count, const Pass& pass) {
  gl::Pass points = translate(pass);
  points.points = count;
  points.blend = gl::Blend::add;
  program_of(pass.shader, vertex_shader).draw(points);
}

void clear(Texture texture) { find(texture).clear(); }

detail::Cost detail::run_passes(void (*draw_all)(const void*), const void* work) {
  state->passes = 0;
  const std::optional<double> milliseconds = state->device.time([&] { draw_all(work); });
  state->workspace.finish();
  return {.dispatches = state->passes, .milliseconds = milliseconds.value_or(0)};
}

}  // namespace gpuduel::lab
