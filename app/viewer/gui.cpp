#include "viewer/gui.hpp"

#include <unistd.h>

#include <cstddef>
#include <cstdlib>

#include "core/words.hpp"
#include "runtime/storage.hpp"

namespace gpuduel::viewer {
namespace {

constexpr float font_pixels = 16;
constexpr float control_pixels = 26;

/// DejaVu Sans from where distributions put it, or else ImGui's own font. Returns its height.
float add_font(ImFontAtlas& atlas) {
  const char* const data_folders = std::getenv("XDG_DATA_DIRS");
  for (const std::string& folder :
       split(std::string(data_folders == nullptr ? "" : data_folders) + ":/usr/share", ':')) {
    for (const char* const kind : {"truetype/dejavu", "dejavu-sans-fonts", "TTF"}) {
      const std::string path = folder + "/fonts/" + kind + "/DejaVuSans.ttf";
      if (access(path.c_str(), R_OK) != 0) continue;
      atlas.AddFontFromFileTTF(path.c_str(), font_pixels);
      return font_pixels;
    }
  }
  atlas.AddFontDefault();
  return 13;
}

gl::Texture make_font(gl::Workspace& gpu) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImGui::GetStyle().FramePadding = {8, (control_pixels - add_font(atlas)) / 2};
  unsigned char* bytes = nullptr;
  int width = 0;
  int height = 0;
  atlas.GetTexDataAsAlpha8(&bytes, &width, &height);
  std::vector<float> coverage(bytes, bytes + Index{width} * height);
  for (float& value : coverage) value /= 255;

  gl::Texture font = gpu.input({.name = "font", .shape = {height, width}});
  font.upload(Array<float>({height, width}, std::move(coverage)));
  glBindTexture(GL_TEXTURE_2D, font.storage().name());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  return font;
}

void set_style(ImGuiStyle& style) {
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.WindowBorderSize = 0;

  const auto paint = [&](const ImVec4& colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = colour;
  };
  paint({0.91F, 0.92F, 0.94F, 1}, {ImGuiCol_Text});
  paint({0.58F, 0.61F, 0.67F, 1}, {ImGuiCol_TextDisabled});
  paint({0.14F, 0.15F, 0.19F, 1}, {ImGuiCol_PopupBg});
  paint({0.19F, 0.21F, 0.26F, 1}, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header});
  paint({0.26F, 0.29F, 0.36F, 1}, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
  paint({0.3F, 0.35F, 0.45F, 1}, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint({0.3F, 0.5F, 0.8F, 1}, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
}

/// With a buffer bound, OpenGL takes an offset in place of a pointer.
const void* as_pointer(std::size_t offset) {
  return reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

void set_attribute(GLuint location, GLint count, GLenum type, std::size_t offset) {
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, count, type, GL_TRUE, sizeof(ImDrawVert), as_pointer(offset));
}

}  // namespace

Gui::Gui(Device& gl)
    : gpu_(dynamic_cast<gl::Context&>(gl)),
      font_(make_font(gpu_)),
      painter_(gl, "viewer/gui.vert", "viewer/gui.frag") {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  set_style(ImGui::GetStyle());
}

void Gui::render() const {
  ImGui::Render();
  const ImDrawData& frame = *ImGui::GetDrawData();
  GLint layout_of_passes = 0;
  glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &layout_of_passes);
  glBindVertexArray(layout_.name());
  glBindBuffer(GL_ARRAY_BUFFER, vertices_.name());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
  set_attribute(0, 2, GL_FLOAT, offsetof(ImDrawVert, pos));
  set_attribute(1, 2, GL_FLOAT, offsetof(ImDrawVert, uv));
  set_attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(ImDrawVert, col));

  painter_.use({{"font", font_}}, {{"window", glm::vec2(frame.DisplaySize.x, frame.DisplaySize.y)}});
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendEquation(GL_FUNC_ADD);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  for (int index = 0; index < frame.CmdListsCount; ++index) {
    const ImDrawList& list = *frame.CmdLists[index];
    glBufferData(GL_ARRAY_BUFFER, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data,
                 GL_STREAM_DRAW);
    for (const ImDrawCmd& draw : list.CmdBuffer) {
      const glm::ivec2 corner(draw.ClipRect.x, frame.DisplaySize.y - draw.ClipRect.w);
      const glm::ivec2 size(draw.ClipRect.z - draw.ClipRect.x, draw.ClipRect.w - draw.ClipRect.y);
      if (size.x <= 0 || size.y <= 0) continue;
      glScissor(corner.x, corner.y, size.x, size.y);
      glDrawElementsBaseVertex(GL_TRIANGLES, static_cast<GLsizei>(draw.ElemCount),
                               sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                               as_pointer(draw.IdxOffset * sizeof(ImDrawIdx)),
                               static_cast<GLint>(draw.VtxOffset));
    }
  }
  glBindVertexArray(layout_of_passes);
  gl::check_errors("drawing the controls");
}

}  // namespace gpuduel::viewer
