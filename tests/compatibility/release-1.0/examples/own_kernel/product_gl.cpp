#include <gpuduel/gl.hpp>

#include "product.hpp"

namespace product {

namespace gl = gpuduel::gl;

/// CMake generates it from the folder `shaders`.
const gl::ShaderFiles& shaders();

Matrix multiply_with_shader(gpuduel::Device& device, const Matrix& a, const Matrix& b) {
  const gpuduel::Device::Scope scope(device);
  const std::unique_ptr<gpuduel::Workspace> workspace = device.make_workspace();
  auto& gpu = dynamic_cast<gl::Workspace&>(*workspace);

  gl::Texture left = gpu.input({.name = "a", .shape = a.shape()});
  gl::Texture right = gpu.input({.name = "b", .shape = b.shape()});
  const gl::Texture result = gpu.output({.name = "product", .shape = {a.rows(), b.columns()}});
  const gl::Program multiply = gpu.program({.fragment = "product.frag", .files = &shaders()});

  left.upload(a);
  right.upload(b);
  multiply.draw({.into = result, .textures = {{"a", left}, {"b", right}}, .turns = a.columns()});
  gpu.finish();
  return result.download<float>();
}

}  // namespace product
