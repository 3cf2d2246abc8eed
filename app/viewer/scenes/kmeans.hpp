#pragma once

#include <fmt/format.h>

#include <gpuduel/algorithms/kmeans.hpp>

#include "algorithms/kmeans/clustering.hpp"
#include "core/count_and_noun.hpp"
#include "viewer/scenes/shared.hpp"

namespace gpuduel::viewer {

/// A step is a run of one iteration, whose centres are fed back on the device as the next start. The first
/// three columns are x, y and height.
class KMeansScene final : public Scene {
 public:
  explicit KMeansScene(Setup setup) : Scene(std::move(setup)) {
    const Array<double>& points = input().points;
    for (int axis = 0; axis < std::min<Index>(points.columns(), 3); ++axis) {
      double least = points(0, axis);
      double most = least;
      for (Index row = 0; row < points.rows(); ++row) {
        least = std::min(least, points(row, axis));
        most = std::max(most, points(row, axis));
      }
      middle_[axis] = (least + most) / 2;
      if (most > least) scale_[axis] = (axis < 2 ? 0.94 : 0.5) / (most - least);
    }
    std::vector<float> dots;
    for (Index row = 0; row < points.rows(); ++row) {
      glm::vec3 place = place_of(points, row);
      // One column is drawn against the row's number.
      if (points.columns() == 1) place.y = 0.94F * ((row + 0.5F) / points.rows() - 0.5F);
      dots.insert(dots.end(), {place.x, place.y, place.z, 0});
    }
    dots_ = std::move(dots);
  }

  static std::string shrink(std::any& input) {
    constexpr Index most_values = 16384;
    auto& clustering = std::any_cast<KMeans::Input&>(input);
    Array<double>& points = clustering.points;
    return thin(points,
                std::min(ceil_div(points.size(), most_values), points.rows() / ClusterLayout(clustering).k));
  }

  void restart() override {
    KMeans::Input starts_only = input();
    starts_only.iterations = 0;
    for (std::size_t side = 0; side < paths_.size(); ++side) {
      const Side& each = setup_.sides[side];
      paths_[side] = {each.backend.run<KMeans>(starts_only, each.variant.name).centres};
    }
    inertia_.reset();
    held_.reset();
    resume();
  }

  void step() override {
    if (held_ || moves() >= input().iterations) return;
    if (iterations_prepared_ == 0) start(1);
    std::array<Array<double>, 2> moved;
    bool has_settled = true;
    for (std::size_t side = 0; side < paths_.size(); ++side) {
      setup_.sides[side].compute();
      setup_.sides[side].run->feed("centres", "given centres");
      moved[side] = read_centres(side);
      has_settled = has_settled && std::ranges::equal(moved[side], paths_[side].back());
    }
    if (!has_settled) {
      for (std::size_t side = 0; side < paths_.size(); ++side) paths_[side].push_back(moved[side]);
    } else if (!inertia_) {
      inertia_ = setup_.sides.front().run->download<KMeans>().inertia;
    }
  }

  double seconds_per_step() const override { return 0.25; }

  void press(const Pointer& pointer) override {
    const Array<double>& centres = paths_.front().back();
    held_ = within_reach(pointer, centres.rows(), [&](Index centre) { return place_of(centres, centre); });
  }

  /// Makes a new start of the centres as they are.
  void drag(const Pointer& pointer) override {
    if (!held_) return;
    for (Path& path : paths_) {
      const Array<double> before = path.back();
      const glm::vec2 place = pointer.at(place_of(before, *held_).z);
      std::vector<double> centres = before.to_vector();
      for (int axis = 0; axis < std::min<Index>(before.columns(), 2); ++axis)
        centres[*held_ * before.columns() + axis] = middle_[axis] + place[axis] / scale_[axis];
      path = {Array<double>(before.shape(), std::move(centres))};
    }
    inertia_.reset();
    resume();
  }

  void release() override { held_.reset(); }

  Look look() const override {
    return {.fields = {{"labels", Role::output, ElementType::i32, {input().points.rows()}}}, .dots = dots_};
  }

  Marks marks(std::size_t side, const std::optional<Pointer>&, std::optional<Index>) const override {
    Marks marks;
    const Path& path = paths_[side];
    for (Index centre = 0; centre < path.back().rows(); ++centre) {
      std::vector<glm::vec3>& trail = marks.lines.emplace_back();
      for (const Array<double>& centres : path) trail.push_back(place_of(centres, centre));
      marks.dots.push_back({trail.back(), 7, {255, 255, 255}});
      marks.dots.push_back({trail.back(), 4, label_colour(centre)});
    }
    return marks;
  }

  std::string status() const override {
    std::string text = fmt::format("step {}, {}, {}", moves(), count_and_noun(input().points.rows(), "point"),
                                   count_and_noun(paths_.front().back().rows(), "cluster"));
    if (inertia_) text += fmt::format(", settled with inertia {:.8g}", *inertia_);
    if (moves() >= input().iterations) text += ", out of iterations";
    return text;
  }

  std::string_view hint() const override { return "Drag: move a centre"; }

 private:
  /// One side's centres after each move.
  using Path = std::vector<Array<double>>;

  const KMeans::Input& input() const { return std::any_cast<const KMeans::Input&>(setup_.input); }
  Index moves() const { return std::ssize(paths_.front()) - 1; }

  glm::vec3 place_of(const Array<double>& table, Index row) const {
    glm::vec3 place(0);
    for (int axis = 0; axis < std::min<Index>(table.columns(), 3); ++axis)
      place[axis] = static_cast<float>((table(row, axis) - middle_[axis]) * scale_[axis]);
    return place;
  }

  void start(int iterations) {
    for (std::size_t side = 0; side < paths_.size(); ++side) {
      const KMeans::Input next{
          .points = input().points, .iterations = iterations, .init = paths_[side].back()};
      setup_.sides[side].start(next);
      if (iterations > 0) frames_[side] = ConditionedPoints(next).frame;
    }
    iterations_prepared_ = iterations;
  }

  /// Only the centres: Run::download would bring every label to the host too.
  Array<double> read_centres(std::size_t side) const {
    ClusterLayout no_points(input());
    no_points.points = 0;
    const AnyArray on_device = setup_.sides[side].array("centres", Role::output)->download();
    return frames_[side].restore(no_points, {}, on_device.as<float>(), 0, 0).centres;
  }

  /// Labels the points, and moves nothing.
  void resume() override { start(0); }

  void take_new_options() override { restart(); }

  glm::dvec3 middle_{0};
  glm::dvec3 scale_{1};
  Array<float> dots_;
  std::array<Path, 2> paths_;
  std::array<ClusterFrame, 2> frames_;
  int iterations_prepared_ = 0;
  std::optional<double> inertia_;
  std::optional<Index> held_;
};

}  // namespace gpuduel::viewer
