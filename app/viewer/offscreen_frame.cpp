#include "viewer/offscreen_frame.hpp"

#include <array>
#include <numeric>

#include <glm/common.hpp>

namespace gpuduel::viewer {
namespace {

constexpr GLenum colour_attachment = GL_COLOR_ATTACHMENT0;
constexpr GLenum element_attachment = GL_COLOR_ATTACHMENT1;
constexpr std::array<GLfloat, 4> window_colour{0.105F, 0.115F, 0.14F, 1};
constexpr std::array<GLfloat, 4> pane_colour{0.05F, 0.055F, 0.07F, 1};

gl::Texture list_of_fours(gl::Workspace& gpu, const std::string& name, const Array<float>& values) {
  gl::Texture texture = gpu.input({.name = name, .shape = values.shape(), .packing = rgba});
  texture.upload(values);
  return texture;
}

/// The colours of `-o FILE.png`, so that the window and the files agree.
template <class ColourOf>
Array<float> palette(int count, const ColourOf& colour_of) {
  std::vector<float> values;
  for (int index = 0; index < count; ++index) {
    const Colour colour = colour_of(index);
    values.insert(values.end(), {colour.red / 255.0F, colour.green / 255.0F, colour.blue / 255.0F, 1});
  }
  return values;
}

Array<float> ramp_palette() {
  std::vector<float> rising(256);
  std::iota(rising.begin(), rising.end(), 0.0F);
  const Picture ramp = colour_map(Array<float>(rising));
  return palette(ramp.width(), [&](int x) { return ramp.at(x, 0); });
}

}  // namespace

OffscreenFrame::OffscreenFrame(Device& gl)
    : mesh_limit_(gl.info().kind == DeviceKind::gpu ? 512 : 96),
      gpu_(dynamic_cast<gl::Context&>(gl)),
      ramp_(list_of_fours(gpu_, "ramp", ramp_palette())),
      label_colours_(list_of_fours(gpu_, "label colours", palette(4096, label_colour))),
      surface_painter_(gl, "viewer/surface.vert", "viewer/surface.frag"),
      dot_painter_(gl, "viewer/dot.vert", "viewer/dot.frag") {}

void OffscreenFrame::resize(glm::ivec2 size) {
  size_ = size;
  const auto attach = [&](GLenum attachment, const gl::Object& texture, GLint kind, GLenum format,
                          GLenum type) {
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexImage2D(GL_TEXTURE_2D, 0, kind, size.x, size.y, 0, format, type, nullptr);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture.name(), 0);
  };
  attach(colour_attachment, colours_, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
  attach(element_attachment, elements_, GL_R32I, GL_RED_INTEGER, GL_INT);
  attach(GL_DEPTH_ATTACHMENT, depths_, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT);
}

void OffscreenFrame::draw_panes(glm::ivec2 size, const Look& look, const Comparison& comparison,
                                const Camera& camera) {
  // First, because allocating binds a framebuffer of its own.
  if (look.dots.size() > 0 && look.dots.begin() != uploaded_dots_.begin()) {
    if (!dots_) dots_ = gpu_.input({.name = "dots", .shape = look.dots.shape(), .packing = rgba});
    dots_->upload(look.dots);
    uploaded_dots_ = look.dots;
  }
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
  if (size != size_) resize(size);
  constexpr std::array outputs{colour_attachment, element_attachment};
  glDrawBuffers(outputs.size(), outputs.data());
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDisable(GL_SCISSOR_TEST);
  constexpr std::array<GLint, 4> no_element{-1};
  glClearBufferfv(GL_COLOR, 0, window_colour.data());
  glClearBufferiv(GL_COLOR, 1, no_element.data());
  glClear(GL_DEPTH_BUFFER_BIT);

  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glDisable(GL_BLEND);
  for (int pane = 0; pane < pane_count; ++pane) draw_pane(pane, look, comparison, camera);
  gl::check_errors("drawing the panes");
}

void OffscreenFrame::draw_pane(int pane, const Look& look, const Comparison& comparison,
                               const Camera& camera) {
  const Rectangle area = pane_rectangle(pane, size_);
  glViewport(area.corner.x, size_.y - area.end().y, area.size.x, area.size.y);
  glScissor(area.corner.x, size_.y - area.end().y, area.size.x, area.size.y);
  glClearBufferfv(GL_COLOR, 0, pane_colour.data());

  const std::size_t side = pane == difference_pane ? 0 : pane;
  const bool has_labels = look.fields.front().type != ElementType::f32;
  std::vector<gl::Binding> textures{{"colours", comparison.words(side, 0)},
                                    {"heights", comparison.words(side, look.fields.size() - 1)},
                                    {"differences", comparison.differences()},
                                    {"palette", has_labels ? label_colours_ : ramp_}};
  const glm::mat4 matrix = camera.to_clip_space(area);
  std::vector<gl::Uniform> uniforms{{"camera", std::vector<float>(&matrix[0][0], &matrix[0][0] + 16)},
                                    {"has_labels", has_labels},
                                    {"shows_differences", pane == difference_pane},
                                    {"range", look.range},
                                    {"tilt", camera.tilt / Camera::most_tilt}};
  if (dots_) {
    draw_dots(look, camera.zoom, std::move(textures), std::move(uniforms));
  } else {
    draw_surface(look, camera.tilt == 0, std::move(textures), std::move(uniforms));
  }
}

void OffscreenFrame::draw_surface(const Look& look, bool is_flat, std::vector<gl::Binding> textures,
                                  std::vector<gl::Uniform> uniforms) const {
  const Shape& shape = look.fields.front().shape;
  const glm::ivec2 mesh = glm::min(glm::ivec2(shape.back(), shape.front()), is_flat ? 1 : mesh_limit_);
  uniforms.insert(uniforms.end(), {{"mesh", mesh}, {"extent", look.extent}, {"relief", look.relief}});
  surface_painter_.use(std::move(textures), std::move(uniforms));
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (mesh.x + 1), mesh.y);
}

void OffscreenFrame::draw_dots(const Look& look, float zoom, std::vector<gl::Binding> textures,
                               std::vector<gl::Uniform> uniforms) {
  const Index count = look.dots.size() / 4;
  textures.push_back({"places", *dots_});
  dot_painter_.use(std::move(textures), std::move(uniforms));
  glPointSize(std::round(std::clamp(200 * zoom / std::sqrt(static_cast<float>(count)), 2.0F, 8.0F)));
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
  glPointSize(1);  // Passes scatter with points.
}

void OffscreenFrame::draw_over() const {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
  glDrawBuffer(colour_attachment);
  glViewport(0, 0, size_.x, size_.y);
  glDisable(GL_DEPTH_TEST);
}

void OffscreenFrame::read_from(GLenum attachment) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
  glReadBuffer(attachment);
}

std::optional<Index> OffscreenFrame::element_at(glm::ivec2 pixel) const {
  GLint element = -1;
  read_from(element_attachment);
  glReadPixels(pixel.x, size_.y - 1 - pixel.y, 1, 1, GL_RED_INTEGER, GL_INT, &element);
  return element < 0 ? std::nullopt : std::optional<Index>(element);
}

void OffscreenFrame::copy_to_window(glm::ivec2 framebuffer_size) const {
  read_from(colour_attachment);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glDisable(GL_SCISSOR_TEST);
  glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, framebuffer_size.x, framebuffer_size.y, GL_COLOR_BUFFER_BIT,
                    GL_NEAREST);
}

Picture OffscreenFrame::picture() const {
  std::vector<std::array<std::uint8_t, 4>> pixels(Index{size_.x} * size_.y);
  read_from(colour_attachment);
  glReadPixels(0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  gl::check_errors("reading the frame");
  Picture picture(size_.x, size_.y);
  for (int y = 0; y < size_.y; ++y) {
    for (int x = 0; x < size_.x; ++x) {
      const auto& [red, green, blue, alpha] = pixels[Index{y} * size_.x + x];
      picture.set(x, y, {red, green, blue});
    }
  }
  picture.flip_vertically();
  return picture;
}

}  // namespace gpuduel::viewer
