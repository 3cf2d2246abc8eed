#pragma once

#include <limits>

#include <fmt/format.h>
#include <glm/common.hpp>

#include <gpuduel/algorithms/heat.hpp>

#include "viewer/scenes/shared.hpp"

namespace gpuduel::viewer {

/// Each step's output is fed back on the device, so a side's input array always holds its plate.
class HeatScene final : public Scene {
 public:
  explicit HeatScene(Setup setup)
      : Scene(std::move(setup)), size_(input().grid.columns(), input().grid.rows()) {
    if (setup_.is_demonstration) input().grid = hot_spiral();
    range_ = finite_range(input().grid);
  }

  static std::string shrink(std::any& input) {
    constexpr double most_cells = 192 * 192;
    Array<float>& grid = std::any_cast<Heat::Input&>(input).grid;
    const auto stride = static_cast<Index>(std::ceil(std::sqrt(grid.size() / most_cells)));
    if (stride == 1) return "";
    std::vector<float> kept;
    for (Index row = 0; row < grid.rows(); row += stride) {
      for (Index column = 0; column < grid.columns(); column += stride) kept.push_back(grid(row, column));
    }
    grid = {{ceil_div(grid.rows(), stride), ceil_div(grid.columns(), stride)}, std::move(kept)};
    return fmt::format("one row and column in {}", stride);
  }

  void restart() override {
    for (Side& side : setup_.sides) side.start(input());
    steps_taken_ = 0;
  }

  void step() override {
    for (Side& side : setup_.sides) {
      side.compute(input().steps);
      side.run->feed("grid", "grid");
    }
    steps_taken_ += input().steps;
  }

  void press(const Pointer& pointer) override { brush_at_ = cell_at(pointer.place); }

  void drag(const Pointer& pointer) override {
    const glm::vec2 from = std::exchange(brush_at_, cell_at(pointer.place));
    for (Side& side : setup_.sides) {
      Heat::Input painted = state_of(side);
      std::vector<float> cells = painted.grid.to_vector();
      stroke(cells, from, brush_at_, brush_ * longer_side(), pointer.with_shift ? range_.x : range_.y);
      painted.grid = {painted.grid.shape(), std::move(cells)};
      side.run->upload(painted);
    }
  }

  std::vector<Knob> knobs() override { return {{"brush", &brush_, 0.005F, 0.2F}}; }

  Look look() const override {
    return {.fields = {{"grid", Role::input, ElementType::f32, {size_.y, size_.x}}},
            .extent = extent(),
            .range = range_,
            .relief = 0.18F};
  }

  Marks marks(std::size_t, const std::optional<Pointer>& pointer, std::optional<Index>) const override {
    if (!pointer) return {};
    return {.lines = {circle({pointer->place, 0}, brush_)}};
  }

  std::string status() const override {
    return fmt::format("step {}, {}x{} cells, coloured from {:.4g} to {:.4g}", steps_taken_, size_.x, size_.y,
                       range_.x, range_.y);
  }

  std::string_view hint() const override { return "Drag: paint heat     Shift+drag: cool"; }

 private:
  Heat::Input& input() { return std::any_cast<Heat::Input&>(setup_.input); }
  float longer_side() const { return static_cast<float>(std::max(size_.x, size_.y)); }

  /// A rod of one row is stretched, or it would be thinner than a pixel.
  glm::vec2 extent() const { return glm::max(glm::vec2(size_) / longer_side(), 0.1F) * glm::vec2(1, -1); }
  glm::vec2 cell_at(glm::vec2 place) const { return (place / extent() + 0.5F) * glm::vec2(size_); }

  Heat::Input state_of(const Side& side) {
    Heat::Input state = input();
    state.grid = side.array("grid", Role::input)->download().as<float>();
    return state;
  }

  void resume() override {
    for (Side& side : setup_.sides) side.start(state_of(side));
  }

  /// Sets the cells near a line, and at least those that it passes through.
  void stroke(std::vector<float>& cells, glm::vec2 from, glm::vec2 to, float radius, float value) const {
    radius = std::max(radius, 0.75F);
    const glm::ivec2 begin = glm::clamp(glm::min(from, to) - radius, glm::vec2(0), glm::vec2(size_));
    const glm::ivec2 end = glm::clamp(glm::max(from, to) + radius + 1.0F, glm::vec2(0), glm::vec2(size_));
    const glm::vec2 line = to - from;
    for (int y = begin.y; y < end.y; ++y) {
      for (int x = begin.x; x < end.x; ++x) {
        const glm::vec2 offset = glm::vec2(x, y) + 0.5F - from;
        const float along = from == to ? 0 : glm::dot(offset, line) / glm::dot(line, line);
        if (glm::distance(offset, std::clamp(along, 0.0F, 1.0F) * line) <= radius)
          cells[Index{y} * size_.x + x] = value;
      }
    }
  }

  /// The generator's noise would fade to one colour within a second.
  Array<float> hot_spiral() const {
    constexpr int strokes = 200;
    const auto shorter_side = static_cast<float>(std::min(size_.x, size_.y));
    const auto place = [&](int index) {
      const float along = static_cast<float>(index) / strokes;
      return glm::vec2(size_) / 2.0F + 0.42F * shorter_side * along * on_unit_circle(2.4 * along);
    };
    std::vector<float> cells(Index{size_.x} * size_.y);
    for (int i = 0; i < strokes; ++i) stroke(cells, place(i), place(i + 1), 0.035F * shorter_side, 1);
    return {{size_.y, size_.x}, std::move(cells)};
  }

  static glm::vec2 finite_range(const Array<float>& grid) {
    glm::vec2 range(std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest());
    for (const float value : grid) {
      if (std::isfinite(value)) range = {std::min(range.x, value), std::max(range.y, value)};
    }
    if (range.x > range.y) return {0, 1};
    // An even plate still needs something hotter to paint with.
    if (range.x == range.y) range.y += std::max(1.0F, std::abs(range.x));
    return range;
  }

  glm::ivec2 size_;
  glm::vec2 range_{};
  Index steps_taken_ = 0;
  float brush_ = 0.04F;
  glm::vec2 brush_at_{};
};

}  // namespace gpuduel::viewer
