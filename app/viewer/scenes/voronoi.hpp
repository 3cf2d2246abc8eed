#pragma once

#include <fmt/format.h>

#include <gpuduel/algorithms/voronoi.hpp>

#include "core/count_and_noun.hpp"
#include "geometry/frame.hpp"
#include "viewer/scenes/shared.hpp"

namespace gpuduel::viewer {

/// A step moves the sites a little and computes the diagram again. Distance grows away from the eye, so a
/// tilted view shows the lower envelope from below: a range of cones, each with its site at the tip.
class VoronoiScene final : public Scene {
 public:
  explicit VoronoiScene(Setup setup)
      : Scene(std::move(setup)), first_sites_(input().points), drift_(setup_.is_demonstration ? 1 : 0) {
    // Bounds that followed the sites would slide away under a drag.
    if (!input().bounds) input().bounds = setup_.is_demonstration ? Bounds{} : bounds_for(first_sites_, {});
  }

  static std::string shrink(std::any& input) {
    constexpr Index most_sites = 1024;
    Array<double>& points = std::any_cast<Voronoi::Input&>(input).points;
    return thin(points, ceil_div(points.rows(), most_sites));
  }

  void restart() override {
    input().points = first_sites_;
    steps_taken_ = 0;
    held_.reset();
    resume();
  }

  void step() override {
    constexpr double turns_per_step = 1.0 / 600;
    std::vector<double> sites = input().points.to_vector();
    for (Index site = 0; site < count(); ++site) {
      if (site == held_) continue;
      // Each goes round a small circle of its own.
      const double turning = (site % 2 == 0 ? 1 : -1) * turns_per_step;
      const glm::vec2 heading = on_unit_circle(random_fraction(0, site) + turning * steps_taken_);
      const double pace = 2 * turns_per_step * drift_ * spacing() * longer_side();
      sites[2 * site] += pace * heading.x;
      sites[2 * site + 1] += pace * heading.y;
    }
    show(std::move(sites));
    ++steps_taken_;
  }

  void press(const Pointer& pointer) override {
    held_ = within_reach(pointer, count(), [&](Index site) { return place_of(site); });
    std::vector<double> sites = input().points.to_vector();
    if (pointer.with_shift) {
      const std::optional<Index> removed = std::exchange(held_, std::nullopt);
      if (!removed || count() == 1) return;
      sites.erase(sites.begin() + 2 * *removed, sites.begin() + 2 * *removed + 2);
      show(std::move(sites));
    } else if (held_) {
      grip_ = glm::vec2(place_of(*held_)) - pointer.place;
    } else {
      grip_ = {};
      sites.resize(sites.size() + 2);
      move(sites, count(), pointer.place);
      show(std::move(sites));
      held_ = count() - 1;
    }
    held_at_ = pointer.place;
  }

  void drag(const Pointer& pointer) override {
    if (!held_ || std::exchange(held_at_, pointer.place) == pointer.place) return;
    std::vector<double> sites = input().points.to_vector();
    move(sites, *held_, pointer.place + grip_);
    show(std::move(sites));
  }

  void release() override { held_.reset(); }
  std::vector<Knob> knobs() override { return {{"drift", &drift_, 0, 5}}; }

  Look look() const override {
    const Shape shape = input().grid.shape();
    return {.fields = {{"labels", Role::output, ElementType::i32, shape},
                       {"distance", Role::output, ElementType::f32, shape}},
            .extent = glm::dvec2(bounds().width(), bounds().height()) / longer_side(),
            .range = {0, longer_side()},
            .relief = -slope()};
  }

  Marks marks(std::size_t, const std::optional<Pointer>& pointer, std::optional<Index> label) const override {
    constexpr Index most_marked = 4096;
    Marks marks;
    const float pixels = std::clamp(25 * spacing(), 0.6F, 3.0F);
    for (Index site = 0; count() <= most_marked && site < count(); ++site)
      marks.dots.push_back({place_of(site), pixels, {255, 255, 255}});
    const bool is_tilted = pointer && pointer->lean != glm::vec2(0);
    if (is_tilted && label && *label >= 0 && *label < count()) add_cone(marks, place_of(*label));
    return marks;
  }

  std::string status() const override {
    return fmt::format("step {}, {}, {} cells", steps_taken_, count_and_noun(count(), "site"),
                       to_text(input().grid));
  }

  std::string_view hint() const override {
    return "Click or drag: add or move a site     Shift+click: remove";
  }

 private:
  Voronoi::Input& input() { return std::any_cast<Voronoi::Input&>(setup_.input); }
  const Voronoi::Input& input() const { return std::any_cast<const Voronoi::Input&>(setup_.input); }
  Index count() const { return input().points.rows(); }
  const Bounds& bounds() const { return *input().bounds; }
  double longer_side() const { return std::max(bounds().width(), bounds().height()); }
  glm::dvec2 centre() const { return glm::dvec2(bounds().x0 + bounds().x1, bounds().y0 + bounds().y1) / 2.0; }

  /// The usual distance between neighbours, in the world.
  float spacing() const {
    return static_cast<float>(std::sqrt(bounds().width() * bounds().height() / first_sites_.rows()) /
                              longer_side());
  }

  float slope() const { return std::clamp(0.17F / spacing(), 0.5F, 1.2F); }

  glm::vec3 place_of(Index site) const {
    return {(glm::dvec2(input().points(site, 0), input().points(site, 1)) - centre()) / longer_side(), 0};
  }

  void move(std::vector<double>& sites, Index site, glm::vec2 place) const {
    const glm::dvec2 point = centre() + glm::dvec2(place) * longer_side();
    sites[2 * site] = point.x;
    sites[2 * site + 1] = point.y;
  }

  /// The whole of one site's cone, most of which its neighbours hide.
  void add_cone(Marks& marks, glm::vec3 tip) const {
    constexpr int rings = 4;
    constexpr int spokes = 8;
    const float radius = std::min(1.2F * spacing(), 0.4F);
    const glm::vec3 axis(0, 0, -slope() * radius);
    for (int ring = 1; ring <= rings; ++ring) {
      const float along = static_cast<float>(ring) / rings;
      marks.lines.push_back(circle(tip + along * axis, along * radius));
    }
    for (int spoke = 0; spoke < spokes; ++spoke)
      marks.lines.push_back({tip, tip + axis + glm::vec3(radius * on_unit_circle(1.0 * spoke / spokes), 0)});
  }

  void show(std::vector<double> sites) {
    const Index count_before = count();
    Voronoi::Input moved = input();
    const Shape shape{std::ssize(sites) / 2, 2};
    moved.points = {shape, std::move(sites)};
    setup_.algorithm.require_valid(moved);
    input() = moved;
    if (count() != count_before) {
      resume();
      return;
    }
    for (Side& side : setup_.sides) {
      side.run->upload(input());
      side.compute();
    }
  }

  void resume() override {
    for (Side& side : setup_.sides) {
      side.start(input());
      side.compute();
    }
  }

  Array<double> first_sites_;
  float drift_;
  Index steps_taken_ = 0;
  std::optional<Index> held_;
  glm::vec2 held_at_{};
  /// From the pointer to the held site.
  glm::vec2 grip_{};
};

}  // namespace gpuduel::viewer
