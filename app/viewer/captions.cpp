// The words and marks of a frame, on the screen and as a report.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/replay.hpp"
#include "viewer/viewer.hpp"

namespace gpuduel::viewer {
namespace {

constexpr ImU32 plain = IM_COL32(232, 235, 240, 255);
constexpr ImU32 faint = IM_COL32(148, 156, 171, 255);
constexpr ImU32 good = IM_COL32(120, 214, 150, 255);
constexpr ImU32 bad = IM_COL32(255, 110, 110, 255);
constexpr std::array side_colours{IM_COL32(240, 170, 70, 255), IM_COL32(100, 175, 255, 255)};

constexpr std::string_view common_hints =
    "Right-drag: pan     Wheel: zoom     T: tilt     Space: pause     S: step     R: reset     P: print     "
    "Q: quit";

ImVec2 to_imgui(glm::vec2 vector) { return {vector.x, vector.y}; }

enum class Align { left, right };

/// One line, between `place` and the x of `end`.
void write(glm::ivec2 place, int end, ImU32 colour, const std::string& text, Align align = Align::left) {
  const ImVec4 clip(place.x, place.y, end, place.y + 24);
  if (align == Align::right) place.x = end - static_cast<int>(ImGui::CalcTextSize(text.c_str()).x);
  ImGui::GetWindowDrawList()->AddText(ImGui::GetFont(), ImGui::GetFontSize(), to_imgui(place), colour,
                                      text.c_str(), nullptr, 0, &clip);
}

}  // namespace

void Viewer::show_marks(int pane) const {
  const Rectangle area = pane_area(pane);
  const glm::mat4 to_window = camera_.to_window(area);
  const auto pixel_of = [&](glm::vec3 place) { return to_imgui(to_window * glm::vec4(place, 1)); };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(to_imgui(area.corner), to_imgui(area.end()));

  if (pane != difference_pane) {
    std::optional<Index> label;
    if (element_under_mouse_ && comparison_->fields().front().type == ElementType::i32)
      label = std::get<std::int32_t>(comparison_->value(pane, 0, *element_under_mouse_));
    const Marks marks = scene_.marks(pane, pointer_, label);
    for (const std::vector<glm::vec3>& line : marks.lines) {
      for (const glm::vec3& place : line) list.PathLineTo(pixel_of(place));
      list.PathStroke(IM_COL32(255, 255, 255, 190));
    }
    for (const auto& [place, pixels, colour] : marks.dots) {
      list.AddCircleFilled(pixel_of(place), pixels + 1, IM_COL32(0, 0, 0, 200));
      list.AddCircleFilled(pixel_of(place), pixels, IM_COL32(colour.red, colour.green, colour.blue, 255));
    }
  }
  if (pointer_) {  // The cursor has a twin in each pane.
    const ImVec2 twin = pixel_of({pointer_->place, 0});
    list.AddCircle(twin, 5, IM_COL32_BLACK, 0, 3);
    list.AddCircle(twin, 5, IM_COL32_WHITE);
  }
  list.PopClipRect();
}

void Viewer::show_captions() const {
  constexpr int toolbar_buttons_width = 256;
  write({margin + toolbar_buttons_width, 19}, size_.x - toolbar_buttons_width, plain,
        fmt::format("{}: {}", scene_.setup().algorithm.name, scene_.status()));

  for (int pane = 0; pane < pane_count; ++pane) {
    const Rectangle area = pane_area(pane);
    const int end = area.end().x;
    const glm::ivec2 heading = area.corner - glm::ivec2(0, 29);
    const glm::ivec2 first_line(area.corner.x, area.end().y + 10);
    const glm::ivec2 second_line = first_line + glm::ivec2(0, 24);
    const ImU32 verdict = sides_agree() ? good : bad;
    const ImU32 colour = pane == difference_pane ? verdict : side_colours.at(pane);
    ImGui::GetWindowDrawList()->AddRectFilled(ImVec2(area.corner.x, area.corner.y - 3),
                                              ImVec2(end, area.corner.y), colour);
    if (pane == difference_pane) {
      write(heading, end, plain, "difference");
      write(heading, end, colour, difference_text(), Align::right);
      write(first_line, end, faint,
            element_under_mouse_ ? place_text() : "Point at a pane to read its values");
      if (element_under_mouse_) write(second_line, end, plain, differences_text());
    } else {
      write(heading, end, colour, time_text(pane), Align::right);
      write(first_line, end, faint, device_text(pane));
      if (element_under_mouse_) write(second_line, end, plain, values_text(pane));
    }
  }

  const glm::ivec2 last_line(margin, size_.y - 34);
  if (problem_.empty()) {
    write(last_line, size_.x, faint, fmt::format("{}     {}", scene_.hint(), common_hints));
  } else {
    write(last_line, size_.x, bad, problem_);
  }
}

std::string Viewer::time_text(std::size_t side) const {
  const std::optional<double> milliseconds = sides()[side].milliseconds_per_step();
  if (!milliseconds) return "no step yet";
  return *milliseconds < 1 ? fmt::format("{:.1f} µs a step", 1000 * *milliseconds)
                           : fmt::format("{:.2f} ms a step", *milliseconds);
}

std::string Viewer::device_text(std::size_t side) const {
  const std::string& name = sides()[side].backend.device().info().name;
  if (side == 0) return name;
  return name + (comparison_->host_bytes() == 0 ? ", by interop" : ", copied");
}

std::string Viewer::difference_text() const {
  if (sides_agree()) {
    return fmt::format("all {} values {}", comparison_->value_count(),
                       comparison_->is_bounded() ? "within the bound" : "identical");
  }
  return fmt::format("{} of {} values differ", comparison_->differing_count(), comparison_->value_count());
}

std::string Viewer::place_text() const {
  const Shape& shape = comparison_->fields().front().shape;
  const Index element = *element_under_mouse_;
  if (shape.size() == 1) return fmt::format("point {}", element);
  return fmt::format("row {}, column {}", element / shape.back(), element % shape.back());
}

std::string Viewer::values_text(std::size_t side) const {
  std::vector<std::string> parts;
  for (std::size_t field = 0; const Field& each : comparison_->fields())
    parts.push_back(each.name + " " + to_text(comparison_->value(side, field++, *element_under_mouse_)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// CUDA's values less OpenGL's.
std::string Viewer::differences_text() const {
  std::vector<std::string> parts;
  for (std::size_t field = 0; field < comparison_->fields().size(); ++field) {
    const double left = to_double(comparison_->value(0, field, *element_under_mouse_));
    const double right = to_double(comparison_->value(1, field, *element_under_mouse_));
    const bool are_same = left == right || (std::isnan(left) && std::isnan(right));
    parts.push_back(fmt::format("{} {}", comparison_->fields()[field].name,
                                are_same ? "equal" : fmt::format("{:+.3g}", right - left)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string Viewer::report() const {
  const Setup& setup = scene_.setup();
  std::string text = fmt::format("{}: {}\noptions: {}\n", setup.algorithm.name, scene_.status(),
                                 fmt::join(arguments_of(setup.algorithm.settings_of(setup.input)), " "));
  for (std::size_t side = 0; side < sides().size(); ++side) {
    text += fmt::format("{}: {}, {}, on {}\n", side == 0 ? "left" : "right", sides()[side].variant.id(),
                        time_text(side), device_text(side));
  }
  text += fmt::format("difference: {}\n", difference_text());
  if (element_under_mouse_)
    text += fmt::format("cursor: {}; left {}; right {}\n", place_text(), values_text(0), values_text(1));
  if (!problem_.empty()) text += fmt::format("refused: {}\n", problem_);
  return text + fmt::format("view: {}, centre {:.3f},{:.3f}, zoom {:.3g}, tilt {:.0f}\n",
                            is_paused_ ? "paused" : "running", camera_.centre.x, camera_.centre.y,
                            camera_.zoom, camera_.tilt);
}

}  // namespace gpuduel::viewer
