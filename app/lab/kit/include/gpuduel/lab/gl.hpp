// Textures and passes, for a lab's gl_driver.cpp.
#pragma once

#include "driver.hpp"

namespace gpuduel::lab {

/// Sampled by a sampler2D, an isampler2D and a usampler2D.
enum Texel { f32, i32, u32 };

/// A handle. The texture lasts until drive() returns.
struct Texture {
  int id = -1;
  /// In texels.
  int size = 0;
};

// A grid keeps its rows. A list is folded into rows, and shaders read it through list.glsl.
Texture upload_grid(Texel type, const Table& table);
Texture upload_list(Texel type, const Table& table);

// Targets for passes. A texel has 1, 2 or 4 channels.
Texture make_grid(Texel type, int rows, int columns, int channels = 1);
Texture make_list(Texel type, int size, int channels = 1);

std::vector<double> download(Texture texture);

struct Binding {
  const char* name;
  Texture texture;
};

/// The number is converted to the type that the shader declares.
struct Uniform {
  template <class Number>
  Uniform(const char* uniform, Number number) : name(uniform), value(static_cast<double>(number)) {}

  const char* name;
  double value;
};

/// Runs one of the student's shaders once for each texel of the target.
struct Pass {
  const char* shader;
  Texture into;
  std::vector<Binding> textures;
  std::vector<Uniform> uniforms;
};

void draw(const Pass& pass);

/// Draws, and returns how many fragments were not discarded: an occlusion query.
long count_fragments(const Pass& pass);

/// Draws `count` points, which the vertex shader places by gl_VertexID. Blending adds each point's fragment
/// to the target, which must hold floats.
void add_points(const char* vertex_shader, int count, const Pass& pass);

/// Fills it with zeros.
void clear(Texture texture);

namespace detail {

/// Calls `draw_all(work)`, and waits for the device.
Cost run_passes(void (*draw_all)(const void* work), const void* work);

}  // namespace detail

/// Wraps the passes that are counted and timed. `work` may be called many times.
template <class Work>
void compute(const Work& work) {
  detail::measure(
      [](const void* address) {
        return detail::run_passes([](const void* same) { (*static_cast<const Work*>(same))(); }, address);
      },
      &work);
}

}  // namespace gpuduel::lab
