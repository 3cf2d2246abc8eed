#include "viewer/comparison.hpp"

#include <algorithm>
#include <bit>

#include "cuda_backend/runtime/gl_interop.hpp"
#include "runtime/storage.hpp"
#include "viewer/drawing.hpp"

namespace gpuduel::viewer {
namespace {

cuda::TextureWriter share([[maybe_unused]] Device& cuda, [[maybe_unused]] const gl::Texture& texture) {
#if GPUDUEL_HAS_CUDA
  return cuda::share_gl_texture(cuda, texture.storage().name());
#else
  throw DeviceError("CUDA was not built");
#endif
}

}  // namespace

void require_interop(Device& gl, Device& cuda) {
  if (cuda.info().kind != DeviceKind::gpu || cuda.info().uuid != gl.info().uuid) {
    throw DeviceError("OpenGL and CUDA do not share a GPU; they are on " + gl.info().name + " and on " +
                      cuda.info().name);
  }
  gl::Workspace gpu(dynamic_cast<gl::Context&>(gl));
  share(cuda, gpu.scratch({.name = "interop probe", .shape = {1, 1}, .as_bits = true}));
}

Comparison::Comparison(const Sides& sides, std::vector<Field> fields, Transfer transfer)
    : sides_(sides),
      fields_(std::move(fields)),
      gpu_(dynamic_cast<gl::Context&>(sides.front().backend.device())),
      differences_(
          gpu_.scratch({.name = "differences", .type = ElementType::u32, .shape = fields_.front().shape})),
      compare_(gpu_.program({.fragment = "viewer/compare.frag", .files = &shaders()})) {
  for (const Field& field : fields_) {
    for (std::vector<Mirror>& mirrors : mirrors_) mirrors.push_back({plain_texture(field)});
    Mirror& right = mirrors_.back().back();
    if (transfer == Transfer::interop)
      right.write_by_interop = share(sides.back().backend.device(), right.words);
  }
}

gl::Texture Comparison::plain_texture(const Field& field) {
  return gpu_.scratch({.name = field.name, .type = field.type, .shape = field.shape, .as_bits = true});
}

void Comparison::refresh() {
  differences_.clear();
  differing_count_ = 0;
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const Field& field = fields_[index];
    for (std::size_t side = 0; side < sides_.size(); ++side)
      fetch(mirrors_[side][index], sides_[side].array(field.name, field.role));
    differing_count_ += compare_.count(
        {.into = differences_,
         .textures = {{"left", words(0, index)}, {"right", words(1, index)}},
         .uniforms = {{"count", differences_.size()}, {"are_floats", field.type == ElementType::f32}}});
  }
}

void Comparison::refresh(const BoundedValues& values) {
  is_bounded_ = true;
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    mirrors_[side].front().words.upload(values.of_sides[side]);
    host_bytes_ += std::ssize(values.of_sides[side].bytes());
  }
  differences_.upload(values.differs);
  differing_count_ = values.differs.size() - std::ranges::count(values.differs, 0U);
}

void Comparison::fetch(Mirror& mirror, const std::shared_ptr<DeviceArray>& array) {
  if (auto storage = std::dynamic_pointer_cast<gl::Storage>(array)) {
    unpack(mirror.words, gl::Texture(std::move(storage)));
  } else if (mirror.write_by_interop) {
    mirror.write_by_interop(*array);
  } else {
    const AnyArray values = array->download();
    host_bytes_ += std::ssize(values.bytes());
    mirror.words.upload(values.size() > mirror.words.size() ? values.first(mirror.words.size()) : values);
  }
}

void Comparison::unpack(const gl::Texture& words, const gl::Texture& packed) {
  const ArrayInfo& info = packed.info();
  const gl::Defines defines{{"SAMPLED", static_cast<Index>(packed.storage().sampled())},
                            {"CHANNELS", info.packing.channels},
                            {"PLANES", info.packing.planes},
                            {"IS_GRID", info.shape.size() == 2}};
  gpu_.program({.fragment = "viewer/unpack.frag", .defines = defines, .files = &shaders()})
      .draw({.into = words, .textures = {{"source", packed}}, .uniforms = {{"count", words.size()}}});
}

Scalar Comparison::value(std::size_t side, std::size_t field, Index element) const {
  const gl::Texture& texture = words(side, field);
  const gl::Object framebuffer = gl::Object::framebuffer();
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer.name());
  texture.storage().attach(GL_READ_FRAMEBUFFER, 0, 0);
  std::uint32_t word = 0;
  glReadPixels(static_cast<GLint>(element % texture.width()), static_cast<GLint>(element / texture.width()),
               1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
  return with_32_bit_type(fields_[field].type, [&]<class T>(T) { return Scalar(std::bit_cast<T>(word)); });
}

}  // namespace gpuduel::viewer
