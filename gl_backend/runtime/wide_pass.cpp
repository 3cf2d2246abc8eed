#include "runtime/wide_pass.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include <gpuduel/error.hpp>
#include <gpuduel/reference.hpp>

#include "runtime/compute_form.hpp"
#include "runtime/context.hpp"
#include "runtime/draws.hpp"
#include "runtime/framebuffers.hpp"
#include "runtime/storage.hpp"

namespace gpuduel::gl {
namespace {

/// Null if there is none.
const char* fixed_function_of(const LinkedProgram& program, const Pass& pass, bool counts) {
  const auto is_rectangle = [](const Texture& target) {
    return target.storage().target() == GL_TEXTURE_RECTANGLE;
  };
  if (pass.points) return "scatter";
  if (pass.depth) return "a depth test";
  if (counts) return "a query";
  if (pass.blend != Blend::replace) return "blending";
  if (!program.is_compute() || !pass.writes_colour || std::ranges::any_of(pass.into.textures, is_rectangle))
    return "the rasteriser";
  return nullptr;
}

/// A draw is bounded for the smallest GPU, and so would leave most of a large one idle. OpenGL does not count
/// multiprocessors, but they grow with the memory.
Index draws_per_dispatch(const DeviceInfo& device) {
  constexpr Index smallest_memory = Index{2} << 30;
  return std::clamp<Index>(device.memory_bytes / smallest_memory, 1, 32);
}

/// Gives each plane of a pass's targets an image unit for as long as it lives. A store to any other unit does
/// nothing, like an output with no target.
class BoundImages {
 public:
  explicit BoundImages(const Pass& pass) {
    for (const Storage* const target : attachments_of(pass)) {
      for (int plane = 0; plane < target->layout().planes(); ++plane)
        glBindImageTexture(units_++, target->name(), 0, GL_FALSE, plane, GL_WRITE_ONLY,
                           target->internal_format());
    }
  }
  ~BoundImages() {
    for (GLuint unit = 0; unit < units_; ++unit)
      glBindImageTexture(unit, 0, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R8);
  }
  BoundImages(const BoundImages&) = delete;
  BoundImages& operator=(const BoundImages&) = delete;

 private:
  GLuint units_ = 0;
};

/// Unlike a draw's, a dispatch's writes are seen by later passes, fills, copies and transfers only after
/// this.
void publish_stores() {
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                  GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
}

}  // namespace

void require_only_shading(const LinkedProgram& program, const Pass& pass, bool counts) {
  if (const char* const need = fixed_function_of(program, pass, counts))
    throw Unsupported(fmt::format("{} needs {}, which gl-wide lacks", program.path(), need));
}

void dispatch_pass(const LinkedProgram& program, const Pass& pass, const Region& region,
                   const Context& context) {
  const Index scale = draws_per_dispatch(context.info());
  const std::vector<Draw> draws = cut_into_draws(pass, region, scale * turns_per_draw);
  require_sound_targets(pass);
  program.use(pass);
  const BoundImages images(pass);
  // On one core, llvmpipe computes on this thread and in its mode.
  const FloatMode mode(context.info().kind == DeviceKind::software ? Subnormals::flush : Subnormals::keep);
  for (const Draw& draw : draws) {
    const Region& part = draw.region;
    glUniform4i(wide_region_location, part.x, part.y, part.width, part.height);
    for (Index instance = draw.first; instance < draw.first + draw.count; ++instance) {
      if (instance > 0) publish_stores();  // A later instance must overwrite an earlier one.
      program.set_first_instance(instance);
      glDispatchCompute(static_cast<GLuint>(ceil_div(part.width, group_width)),
                        static_cast<GLuint>(ceil_div(part.height, group_height)), 1);
    }
    context.backlog().add(draw.turns / scale);
    if (draws.size() > 1) glFlush();  // A watchdog times whatever is sent together.
  }
  publish_stores();
}

}  // namespace gpuduel::gl
