#pragma once

#include <functional>
#include <optional>
#include <string>

#include "viewer/gui.hpp"
#include "viewer/offscreen_frame.hpp"

namespace gpuduel::viewer {

/// One frame after another: it takes ImGui's input, steps the scene, and draws off the screen.
class Viewer {
 public:
  Viewer(Scene& scene, Transfer transfer, const Request& request);

  /// `seconds` have passed since the last frame.
  void draw_frame(glm::ivec2 size, double seconds, bool clicked_with_shift);
  /// The scene as it is, at the window's first size.
  void draw_still();

  /// Whether the next frame will be the same, unless there is input.
  bool is_idle() const { return is_paused_ && !ImGui::IsAnyItemActive(); }
  bool is_done() const { return is_done_; }
  bool sides_agree() const { return comparison_->differing_count() == 0; }
  const OffscreenFrame& offscreen() const { return offscreen_; }

  /// What the last frame says, as lines of text.
  std::string report() const;

 private:
  // In viewer.cpp: what happens.
  void attempt(const std::function<void()>& change);
  void set_option(const Option& option, std::string_view text);
  void step_once();
  void make_room_for(const Look& look);
  void take_mouse(int pane, bool with_shift);
  void take_key(unsigned character);
  void draw_panes();

  // In controls.cpp: what can be clicked.
  void show_toolbar();
  void show_variant_list(int pane);
  void show_settings();
  void show_option(const Option& option);

  // In captions.cpp: what can be read.
  void show_marks(int pane) const;
  void show_captions() const;
  std::string time_text(std::size_t side) const;
  std::string device_text(std::size_t side) const;
  std::string difference_text() const;
  std::string place_text() const;
  std::string values_text(std::size_t side) const;
  std::string differences_text() const;

  Rectangle pane_area(int pane) const { return pane_rectangle(pane, size_); }
  Sides& sides() const { return scene_.setup().sides; }

  Scene& scene_;
  Transfer transfer_;
  std::function<void(std::string_view)> print_;
  Gui gui_;
  OffscreenFrame offscreen_;
  std::optional<Comparison> comparison_;
  Camera camera_;
  glm::ivec2 size_ = first_window_size;

  bool is_paused_ = false;
  bool is_done_ = false;
  double seconds_since_step_ = 0;
  int reports_wanted_ = 0;
  /// Why the last change was refused.
  std::string problem_;
  /// The option that is being typed, and its text so far.
  std::string typed_option_;
  std::array<char, 128> typed_text_{};

  /// Set while the mouse is over a pane.
  std::optional<Pointer> pointer_;
  std::optional<Index> element_under_mouse_;
  bool is_editing_ = false;
};

}  // namespace gpuduel::viewer
