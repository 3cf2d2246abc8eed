#include "runtime/borrowed_state.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

namespace gpuduel::gl {
namespace {

// What OpenGL 4.1 promises: the draw buffers, and the texture units of three stages.
constexpr GLuint draw_buffers = 8;
constexpr GLuint texture_units = 48;

GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

template <class T>
std::array<T, 4> indexed(void (*get)(GLenum, GLuint, T*), GLenum name, GLuint index) {
  std::array<T, 4> values{};
  get(name, index, values.data());
  return values;
}

void require_idle() {
  if (const GLenum error = glGetError(); error != GL_NO_ERROR)
    throw DeviceError(fmt::format("the caller's OpenGL context had the unread error {:#x}", error));
  const auto is_running = [](GLenum kind) {
    GLint query = 0;
    glGetQueryiv(kind, GL_CURRENT_QUERY, &query);
    return query != 0;
  };
  std::vector<GLenum> counters{GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED,
                               GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN};
  if (GLAD_GL_ARB_pipeline_statistics_query != 0) counters.push_back(GL_PRIMITIVES_SUBMITTED_ARB);
  if (std::ranges::any_of(counters, is_running) || integer(GL_TRANSFORM_FEEDBACK_BUFFER_ACTIVE) != 0)
    throw DeviceError(
        "the caller's OpenGL context is in a counting query or transform feedback; end it first");

  constexpr GLenum clip_origin = 0x935c;  // Named only from OpenGL 4.5 on.
  const bool has_clip_control = 10 * integer(GL_MAJOR_VERSION) + integer(GL_MINOR_VERSION) >= 45;
  if (has_clip_control && integer(clip_origin) != GL_LOWER_LEFT)
    throw DeviceError("the caller's OpenGL context draws upside down; glClipControl must say GL_LOWER_LEFT");
}

}  // namespace

BorrowedState::BorrowedState() {
  require_idle();
  keep_bindings();
  keep_texture_units();
  keep_switches();
  keep_rasteriser();
  keep_outputs();
  keep_pixel_storage();
}

BorrowedState::~BorrowedState() {
  while (!undo_.empty()) {
    undo_.back()();
    undo_.pop_back();
  }
  // A failed job's errors are not the owner's, nor is one from binding what has been deleted meanwhile.
  take_error();
}

void BorrowedState::keep_bindings() {
  undo_.emplace_back([program = integer(GL_CURRENT_PROGRAM)] { glUseProgram(program); });
  undo_.emplace_back([array = integer(GL_VERTEX_ARRAY_BINDING)] { glBindVertexArray(array); });
  const auto keep = [&](void (*bind)(GLenum, GLuint), GLenum target, GLenum binding) {
    undo_.emplace_back([=, name = integer(binding)] { bind(target, name); });
    bind(target, 0);
  };
  keep(glBindFramebuffer, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING);
  keep(glBindFramebuffer, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING);
  keep(glBindBuffer, GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING);
  keep(glBindBuffer, GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING);
  keep(glBindBuffer, GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING);
  keep(glBindBuffer, GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);

  const auto captured = [](GLenum name) { return indexed(glGetInteger64i_v, name, 0)[0]; };
  undo_.emplace_back([buffer = indexed(glGetIntegeri_v, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0)[0],
                      start = captured(GL_TRANSFORM_FEEDBACK_BUFFER_START),
                      size = captured(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE)] {
    if (size == 0) {
      glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    } else {
      glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer, start, size);
    }
  });
}

void BorrowedState::keep_texture_units() {
  undo_.emplace_back([active = integer(GL_ACTIVE_TEXTURE)] { glActiveTexture(active); });
  for (GLuint unit = texture_units; unit-- > 0;) {
    glActiveTexture(GL_TEXTURE0 + unit);
    undo_.emplace_back(
        [unit, flat = integer(GL_TEXTURE_BINDING_2D), layered = integer(GL_TEXTURE_BINDING_2D_ARRAY),
         rectangle = integer(GL_TEXTURE_BINDING_RECTANGLE), sampler = integer(GL_SAMPLER_BINDING)] {
          glActiveTexture(GL_TEXTURE0 + unit);
          glBindTexture(GL_TEXTURE_2D, flat);
          glBindTexture(GL_TEXTURE_2D_ARRAY, layered);
          glBindTexture(GL_TEXTURE_RECTANGLE, rectangle);
          glBindSampler(unit, sampler);
        });
    glBindSampler(unit, 0);  // One that filters would make integer textures read as zeros.
  }
}

void BorrowedState::keep_switches() {
  std::vector<GLenum> switches{
      GL_CULL_FACE,      GL_DEPTH_TEST,          GL_DEPTH_CLAMP,       GL_STENCIL_TEST,
      GL_SCISSOR_TEST,   GL_RASTERIZER_DISCARD,  GL_COLOR_LOGIC_OP,    GL_DITHER,
      GL_POLYGON_SMOOTH, GL_POLYGON_OFFSET_FILL, GL_PROGRAM_POINT_SIZE};
  for (GLenum plane = GL_CLIP_DISTANCE0; plane <= GL_CLIP_DISTANCE7; ++plane) switches.push_back(plane);
  for (const GLenum name : switches) {
    undo_.emplace_back([name, was_on = glIsEnabled(name)] { (was_on ? glEnable : glDisable)(name); });
    glDisable(name);
  }
}

void BorrowedState::keep_rasteriser() {
  std::array<GLint, 2> polygon_mode{};
  GLfloat point_size = 1;
  glGetIntegerv(GL_POLYGON_MODE, polygon_mode.data());
  glGetFloatv(GL_POINT_SIZE, &point_size);
  undo_.emplace_back([=, keep = integer(GL_DEPTH_FUNC), writes = integer(GL_DEPTH_WRITEMASK)] {
    glPolygonMode(GL_FRONT_AND_BACK, polygon_mode[0]);
    glPointSize(point_size);
    glDepthFunc(keep);
    glDepthMask(writes);
  });
  for (GLuint i = 0, count = integer(GL_MAX_VIEWPORTS); i < count; ++i) {
    undo_.emplace_back([i, viewport = indexed(glGetFloati_v, GL_VIEWPORT, i),
                        scissor = indexed(glGetIntegeri_v, GL_SCISSOR_BOX, i),
                        depths = indexed(glGetDoublei_v, GL_DEPTH_RANGE, i)] {
      glViewportIndexedfv(i, viewport.data());
      glScissorIndexedv(i, scissor.data());
      glDepthRangeIndexed(i, depths[0], depths[1]);
    });
  }
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  glPointSize(1);
  glDepthMask(GL_TRUE);
  glDepthRange(0, 1);
}

void BorrowedState::keep_outputs() {
  for (GLuint i = 0; i < draw_buffers; ++i) {
    const auto of = [i](GLenum name) { return indexed(glGetIntegeri_v, name, i)[0]; };
    undo_.emplace_back([i, blends = glIsEnabledi(GL_BLEND, i),
                        mask = indexed(glGetBooleani_v, GL_COLOR_WRITEMASK, i),
                        equations = std::array{of(GL_BLEND_EQUATION_RGB), of(GL_BLEND_EQUATION_ALPHA)},
                        factors = std::array{of(GL_BLEND_SRC_RGB), of(GL_BLEND_DST_RGB),
                                             of(GL_BLEND_SRC_ALPHA), of(GL_BLEND_DST_ALPHA)}] {
      (blends ? glEnablei : glDisablei)(GL_BLEND, i);
      glColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
      glBlendEquationSeparatei(i, equations[0], equations[1]);
      glBlendFuncSeparatei(i, factors[0], factors[1], factors[2], factors[3]);
    });
  }
  undo_.emplace_back([clamps = integer(GL_CLAMP_READ_COLOR)] { glClampColor(GL_CLAMP_READ_COLOR, clamps); });
  glClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
}

void BorrowedState::keep_pixel_storage() {
  for (const GLenum name :
       {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_PACK_SWAP_BYTES, GL_PACK_ALIGNMENT,
        GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_IMAGES,
        GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SWAP_BYTES, GL_UNPACK_ALIGNMENT}) {
    undo_.emplace_back([name, value = integer(name)] { glPixelStorei(name, value); });
    glPixelStorei(name, name == GL_PACK_ALIGNMENT || name == GL_UNPACK_ALIGNMENT ? 4 : 0);
  }
}

// Contexts never share vertex arrays, and the divisor of an unused attribute can hold any number.
ContextMark::ContextMark() {
  static std::atomic<GLuint> last_serial = 1000;
  serial_ = ++last_serial;
  glBindVertexArray(vertex_array_.name());
  glVertexAttribDivisor(0, serial_);
}

bool ContextMark::is_current() const {
  if (glIsVertexArray(vertex_array_.name()) == GL_FALSE) return false;
  const GLint bound = integer(GL_VERTEX_ARRAY_BINDING);
  GLuint found = 0;
  glBindVertexArray(vertex_array_.name());
  glGetVertexAttribIuiv(0, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, &found);
  glBindVertexArray(bound);
  return found == serial_;
}

}  // namespace gpuduel::gl
