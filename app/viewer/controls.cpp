// The buttons, lists and fields around the panes.
#include "viewer/viewer.hpp"

namespace gpuduel::viewer {
namespace {

constexpr float button_width = 72;
constexpr float slider_width = 140;

void begin_setting(const std::string& name, float width) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("%s", name.c_str());
  ImGui::SameLine();
  ImGui::SetNextItemWidth(width);
}

void end_setting() { ImGui::SameLine(0, 20); }

void explain(const std::string& help) {
  if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) ImGui::SetTooltip("%s", help.c_str());
}

/// Returns the choice that was clicked, if it is a new one.
std::optional<std::size_t> choose(const std::string& current, const std::vector<std::string>& choices) {
  std::optional<std::size_t> clicked;
  if (!ImGui::BeginCombo("##choices", current.c_str())) return {};
  for (std::size_t index = 0; index < choices.size(); ++index) {
    const bool is_current = choices[index] == current;
    if (ImGui::Selectable(choices[index].c_str(), is_current, 0, {0, 20}) && !is_current) clicked = index;
  }
  ImGui::EndCombo();
  return clicked;
}

}  // namespace

void Viewer::show_toolbar() {
  constexpr float top = 14;
  ImGui::SetCursorPos({margin, top});
  if (ImGui::Button(is_paused_ ? "Run###pause" : "Pause###pause", {button_width, 0})) take_key(' ');
  explain("Space");
  ImGui::SameLine();
  if (ImGui::Button("Step", {button_width, 0})) take_key('s');
  explain("S");
  ImGui::SameLine();
  if (ImGui::Button("Reset", {button_width, 0})) take_key('r');
  explain("R");

  ImGui::SetCursorPos(
      {size_.x - margin - button_width - slider_width - ImGui::GetStyle().ItemSpacing.x, top});
  ImGui::SetNextItemWidth(slider_width);
  ImGui::SliderFloat("##tilt", &camera_.tilt, 0, Camera::most_tilt, "tilt %.0f°",
                     ImGuiSliderFlags_AlwaysClamp);
  explain("T, or drag with the middle button");
  ImGui::SameLine();
  if (ImGui::Button("Fit", {button_width, 0})) take_key('f');
  explain("F");
}

void Viewer::show_variant_list(int pane) {
  Side& side = sides()[pane];
  std::vector<std::string> ids;
  ids.reserve(side.variants.size());
  for (const Variant& variant : side.variants) ids.push_back(variant.id());

  const Rectangle area = pane_area(pane);
  ImGui::PushID(pane);
  ImGui::SetCursorPos(ImVec2(area.corner.x, area.corner.y - 34));
  ImGui::SetNextItemWidth(180);
  if (const auto clicked = choose(side.variant.id(), ids))
    attempt([&] { scene_.set_variant(side, side.variants[*clicked]); });
  explain(side.variant.idea);
  ImGui::PopID();
}

void Viewer::show_settings() {
  ImGui::SetCursorPos(ImVec2(margin, size_.y - 80));
  for (const Option& option : scene_.setup().algorithm.options) {
    ImGui::PushID(option.name.c_str());
    show_option(option);
    explain(option.help);
    ImGui::PopID();
    end_setting();
  }
  for (const Knob& knob : scene_.knobs()) {
    ImGui::PushID(knob.name);
    begin_setting(knob.name, slider_width);
    ImGui::SliderFloat("##knob", knob.value, knob.least, knob.most, "%.2f", ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopID();
    end_setting();
  }
  ImGui::NewLine();
}

void Viewer::show_option(const Option& option) {
  const std::string current = option.get(scene_.setup().input);
  const auto set = [&](std::string_view text) { attempt([&] { set_option(option, text); }); };
  if (option.is_flag) {
    bool is_set = !current.empty();
    begin_setting(option.name, 0);
    if (ImGui::Checkbox("##flag", &is_set)) set(is_set ? "true" : "false");
  } else if (!option.choices.empty()) {
    begin_setting(option.name, 120);
    if (const auto clicked = choose(current, option.choices)) set(option.choices[*clicked]);
  } else {
    // Half-typed text is kept here, and reaches the scene only when the field is left.
    std::array<char, 128> text{};
    if (typed_option_ == option.name) {
      text = typed_text_;
    } else {
      current.copy(text.data(), text.size() - 1);
    }
    begin_setting(option.name, std::clamp(ImGui::CalcTextSize(current.c_str()).x + 24, 72.0F, 480.0F));
    ImGui::InputTextWithHint("##text", "default", text.data(), text.size(),
                             ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemActive()) {
      typed_option_ = option.name;
      typed_text_ = text;
    } else if (typed_option_ == option.name) {
      typed_option_.clear();
    }
    if (ImGui::IsItemDeactivatedAfterEdit() && text.data() != current) set(text.data());
  }
}

}  // namespace gpuduel::viewer
