// A frame, and what the mouse and the keys do in it.
#include "viewer/viewer.hpp"

namespace gpuduel::viewer {
namespace {

glm::vec2 to_glm(const ImVec2& vector) { return {vector.x, vector.y}; }

}  // namespace

Viewer::Viewer(Scene& scene, Transfer transfer, const Request& request)
    : scene_(scene),
      transfer_(transfer),
      print_(request.print),
      gui_(sides().front().backend.device()),
      offscreen_(sides().front().backend.device()) {
  camera_.tilt_by(request.tilt);
}

void Viewer::draw_frame(glm::ivec2 size, double seconds, bool clicked_with_shift) {
  ImGuiIO& io = ImGui::GetIO();
  size_ = size;
  io.DisplaySize = ImVec2(size.x, size.y);
  io.DeltaTime = static_cast<float>(std::clamp(seconds, 1e-4, 0.1));
  ImGui::NewFrame();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(io.DisplaySize);
  ImGui::Begin("viewer", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse);

  show_toolbar();
  for (int pane = 0; pane < difference_pane; ++pane) show_variant_list(pane);
  show_settings();
  pointer_.reset();
  for (int pane = 0; pane < pane_count; ++pane) take_mouse(pane, clicked_with_shift);
  // A text field has taken its own characters by now.
  for (const ImWchar character : io.InputQueueCharacters) take_key(character);

  seconds_since_step_ += seconds;
  if (!is_paused_ && seconds_since_step_ >= scene_.seconds_per_step()) {
    seconds_since_step_ = 0;
    scene_.step();
  }

  draw_panes();
  for (int pane = 0; pane < pane_count; ++pane) show_marks(pane);
  show_captions();
  ImGui::End();
  offscreen_.draw_over();
  gui_.render();
  for (; reports_wanted_ > 0; --reports_wanted_) print_(report());
}

void Viewer::draw_still() {
  is_paused_ = true;
  draw_frame(first_window_size, 0, false);
}

void Viewer::make_room_for(const Look& look) {
  if (!comparison_ || comparison_->fields() != look.fields)
    comparison_.emplace(sides(), look.fields, transfer_);
}

void Viewer::draw_panes() {
  const Look look = scene_.look();
  make_room_for(look);
  if (look.bounded) {
    comparison_->refresh(*look.bounded);
  } else {
    comparison_->refresh();
  }
  offscreen_.draw_panes(size_, look, *comparison_, camera_);
  element_under_mouse_ = pointer_ ? offscreen_.element_at(to_glm(ImGui::GetMousePos())) : std::nullopt;
}

/// A change that is refused is no reason to close the window.
void Viewer::attempt(const std::function<void()>& change) {
  try {
    change();
    problem_.clear();
  } catch (const Error& error) {
    problem_ = error.what();
  }
}

void Viewer::set_option(const Option& option, std::string_view text) {
  const std::string before = option.get(scene_.setup().input);
  scene_.set_option(option, text);
  try {
    make_room_for(scene_.look());
  } catch (const Error&) {  // A packed variant can take a grid that no plain texture holds.
    scene_.set_option(option, before);
    throw;
  }
}

void Viewer::step_once() {
  is_paused_ = true;
  scene_.step();
}

void Viewer::take_mouse(int pane, bool with_shift) {
  constexpr float zoom_per_notch = 1.25F;
  constexpr float degrees_per_pixel = 0.4F;
  const Rectangle area = pane_area(pane);
  ImGui::PushID(pane);
  ImGui::SetCursorPos(ImVec2(area.corner.x, area.corner.y));
  ImGui::InvisibleButton("pane", ImVec2(area.size.x, area.size.y),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  ImGui::PopID();
  if (ImGui::IsItemDeactivated() && std::exchange(is_editing_, false)) scene_.release();
  if ((!ImGui::IsItemHovered() && !ImGui::IsItemActive()) || !ImGui::IsMousePosValid()) return;

  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 pixel = to_glm(io.MousePos) + 0.5F;
  if (io.MouseWheel != 0) camera_.zoom_at(pixel, area, std::pow(zoom_per_notch, io.MouseWheel));
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Right))
    camera_.pan(pixel - to_glm(io.MouseDelta), pixel, area);
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Middle))
    camera_.tilt_by(-degrees_per_pixel * io.MouseDelta.y);

  const glm::vec2 place = camera_.place_at(pixel, area);
  pointer_ = Pointer{.place = place,
                     .lean = camera_.place_at(pixel, area, 1) - place,
                     .pixel = 1 / camera_.scale(area),
                     .with_shift = with_shift};
  if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) {
    is_editing_ = true;
    attempt([&] { scene_.press(*pointer_); });
  }
  if (is_editing_ && ImGui::IsMouseDown(ImGuiMouseButton_Left)) attempt([&] { scene_.drag(*pointer_); });
}

void Viewer::take_key(unsigned character) {
  constexpr float usual_tilt = 55;
  if (character >= 'A' && character <= 'Z') character += 'a' - 'A';  // The hints show capitals.
  switch (character) {
    case ' ': is_paused_ = !is_paused_; break;
    case 's': step_once(); break;
    case 'r': attempt([&] { scene_.restart(); }); break;
    case 't': camera_.tilt = camera_.tilt == 0 ? usual_tilt : 0; break;
    case 'f': camera_ = {.tilt = camera_.tilt}; break;
    case 'p': ++reports_wanted_; break;
    case 'q': is_done_ = true; break;
    default: break;
  }
}

}  // namespace gpuduel::viewer
