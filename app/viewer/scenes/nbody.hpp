#pragma once

#include <fmt/format.h>

#include <gpuduel/algorithms/nbody.hpp>
#include <gpuduel/reference.hpp>

#include "algorithms/nbody/bodies.hpp"
#include "core/count_and_noun.hpp"
#include "geometry/frame.hpp"
#include "viewer/scenes/shared.hpp"

namespace gpuduel::viewer {

/// Bodies that start in orbit around their middle. Orbits are chaotic, and two right fields would soon part
/// them. So both sides get the same bodies at every step, and OpenGL's field moves them.
class NBodyScene final : public Scene {
 public:
  explicit NBodyScene(Setup setup) : Scene(std::move(setup)) {
    const Bounds box = bounds_for(input().points, {});
    middle_ = {(box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2};
    unit_ = 1.35 * std::max(box.width(), box.height());
  }

  static std::string shrink(std::any& input) {
    constexpr Index most_bodies = 1024;
    auto& bodies = std::any_cast<NBody::Input&>(input);
    const Index stride = ceil_div(bodies.points.rows(), most_bodies);
    bodies.masses = Array<double>(bodies.masses.reshaped({bodies.masses.size(), 1}));
    thin(bodies.masses, stride);
    return thin(bodies.points, stride);
  }

  void restart() override {
    places_ = input().points.to_vector();
    steps_ = 0;
    resume();
    std::vector<double> strengths(count());
    for (Index body = 0; body < count(); ++body) strengths[body] = strength(0, body);
    std::ranges::sort(strengths);
    const double median = strengths[strengths.size() / 2];
    usual_strength_ = std::isnormal(median) ? median : 1;

    velocities_.clear();
    for (Index body = 0; body < count(); ++body) {
      const glm::dvec2 place = place_of(body);
      const double inwards = -glm::dot(acceleration_of(body), place);
      velocities_.push_back(inwards > 0 ? std::sqrt(inwards) * glm::normalize(glm::dvec2(-place.y, place.x))
                                        : glm::dvec2(0));
    }
  }

  void step() override {
    for (Index body = 0; body < count(); ++body) {
      velocities_[body] += double{time_step_} * acceleration_of(body);
      move(body, double{time_step_} * velocities_[body]);
    }
    ++steps_;
    find_fields();
  }

  void press(const Pointer& pointer) override { last_held_ = pointer.place; }

  void drag(const Pointer& pointer) override {
    if (pointer.place == last_held_) return;
    for (Index body = 0; body < count(); ++body) {
      if (glm::distance(glm::vec2(place_of(body)), last_held_) < reach)
        move(body, pointer.place - last_held_);
    }
    last_held_ = pointer.place;
    find_fields();
  }

  std::vector<Knob> knobs() override { return {{"time step", &time_step_, 0, 0.03F}}; }

  Look look() const override {
    std::vector<float> dots;
    std::array<std::vector<float>, 2> strengths;
    for (Index body = 0; body < count(); ++body) {
      const glm::vec2 place = place_of(body);
      dots.insert(dots.end(), {place.x, place.y, 0, 0});
      for (const std::size_t side : {0, 1})
        strengths.at(side).push_back(static_cast<float>(strength(side, body) / usual_strength_));
    }
    return {.fields = {{"relative strength", Role::output, ElementType::f32, {count()}}},
            .range = {-0.5F, 2},
            .dots = std::move(dots),
            .bounded = BoundedValues{{strengths[0], strengths[1]}, differs_}};
  }

  Marks marks(std::size_t, const std::optional<Pointer>& pointer, std::optional<Index>) const override {
    if (!pointer) return {};
    return {.lines = {circle({pointer->place, 0}, reach)}};
  }

  std::string status() const override {
    return fmt::format("step {}, {}", steps_, count_and_noun(count(), "body", "bodies"));
  }
  std::string_view hint() const override { return "Drag: carry bodies"; }

 private:
  static constexpr float reach = 0.06F;

  const NBody::Input& input() const { return std::any_cast<const NBody::Input&>(setup_.input); }
  Index count() const { return input().points.rows(); }

  glm::dvec2 place_of(Index body) const {
    return (glm::dvec2(places_[2 * body], places_[2 * body + 1]) - middle_) / unit_;
  }

  void move(Index body, glm::dvec2 by) {
    for (const int axis : {0, 1}) places_[2 * body + axis] += unit_ * by[axis];
  }

  double strength(std::size_t side, Index body) const {
    return std::hypot(fields_.at(side)(body, 0), fields_.at(side)(body, 1));
  }

  /// A close pair pulls without limit, which no time step can follow, so this levels off.
  glm::dvec2 acceleration_of(Index body) const {
    if (!std::isfinite(strength(0, body))) return glm::dvec2(0);
    return glm::dvec2(fields_[0](body, 0), fields_[0](body, 1)) / (usual_strength_ + strength(0, body) / 4);
  }

  NBody::Input bodies_now() const {
    return {.points = {{count(), 2}, places_}, .masses = input().masses, .terms = input().terms};
  }

  void resume() override {
    for (Side& side : setup_.sides) side.start(bodies_now());
    read_fields(bodies_now());
  }

  void find_fields() {
    const NBody::Input bodies = bodies_now();
    for (Side& side : setup_.sides) {
      side.run->upload(bodies);
      side.compute();
    }
    read_fields(bodies);
  }

  void read_fields(const NBody::Input& bodies) {
    for (const std::size_t side : {0, 1})
      fields_.at(side) = setup_.sides.at(side).run->download<NBody>().field;
    const PlacedBodies placed(bodies);
    std::vector<std::uint32_t> differs(count());
    parallel_for(count(), 100, [&](Index begin, Index end) {
      for (Index body = begin; body < end; ++body) differs[body] = may_both_be_right(placed, body) ? 0 : 1;
    });
    differs_ = std::move(differs);
  }

  /// Two right fields are within two bounds of each other. The terms' lengths add up to at least the length
  /// of the field, so they are summed only for the few bodies that this does not settle, and only as far as
  /// needed.
  bool may_both_be_right(const PlacedBodies& placed, Index body) const {
    const double apart =
        std::hypot(fields_[0](body, 0) - fields_[1](body, 0), fields_[0](body, 1) - fields_[1](body, 1));
    const double needed = apart / (2 * error_allowance(input().terms));
    if (!std::isfinite(needed)) return false;
    if (needed <= std::min(strength(0, body), strength(1, body)) / 2) return true;
    const Array<float>& words = placed.words;
    double lengths = 0;
    for (Index i = 0; i < words.size() && lengths < needed; i += 4) {
      const double distance = std::hypot(words[i] - words[4 * body], words[i + 1] - words[4 * body + 1]);
      if (distance > 0) lengths += std::abs(words[i + 2]) * placed.unscale / distance;
    }
    return lengths >= needed;
  }

  /// Places are in the input's units, and `unit_` of those make one of the world's.
  std::vector<double> places_;
  glm::dvec2 middle_{0};
  double unit_ = 1;
  std::vector<glm::dvec2> velocities_;
  std::array<Array<double>, 2> fields_;
  Array<std::uint32_t> differs_;
  /// The median at the start.
  double usual_strength_ = 1;
  float time_step_ = 0.01F;
  Index steps_ = 0;
  glm::vec2 last_held_{0};
};

}  // namespace gpuduel::viewer
