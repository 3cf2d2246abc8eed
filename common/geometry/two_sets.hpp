// Two point sets, as `hausdorff` and `penetration-depth` take them.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include <gpuduel/algorithms/hausdorff.hpp>
#include <gpuduel/generate.hpp>
#include <gpuduel/job.hpp>

#include "geometry/space.hpp"

namespace gpuduel {

inline constexpr const char* two_sets_size_help = "N or NxM: the number of points in each set";

std::array<Array<double>, 2> generate_two_sets(const Recipe& recipe, std::optional<int> dimensions);
std::string size_of_two_sets(const Array<double>& points, const Array<double>& others);

inline Box3 box_of_both(const Hausdorff::Input& input) {
  return Box3::around(Box3::around(input.points), Box3::around(input.others));
}

/// Both sets, moved so that the centre of their common box is the origin, scaled, and rounded to float.
struct TwoSets {
  explicit TwoSets(const Hausdorff::Input& input);

  /// words_of_point floats for each point.
  std::array<Array<float>, 2> sets;
  /// The box around both, after moving and scaling.
  Box3 box;
  float unscale;
};

Hausdorff::Output hausdorff_output(float forward_squared, float backward_squared, float unscale);

/// For a grid of `cells` along each side of the box. A side may have no length.
inline Point3 cells_per_unit(Index cells, const Box3& box) {
  const auto along = [&](double side) { return static_cast<double>(cells) / std::max(side, 1e-9); };
  return {.x = along(box.sides().x), .y = along(box.sides().y), .z = along(box.sides().z)};
}

/// A backend's job: `allocate` gives the memory for one set, and a Direction goes from one set to the other.
template <class BackendWorkspace, auto allocate, class Direction>
class BothWays final : public Job<Hausdorff> {
 public:
  BothWays(BackendWorkspace& gpu, const Input& shapes)
      : points_(allocate(gpu, "points", shapes.points)),
        others_(allocate(gpu, "others", shapes.others)),
        forward_(gpu, shapes.points.rows(), shapes.others.rows(), shapes.points.columns()),
        backward_(gpu, shapes.others.rows(), shapes.points.rows(), shapes.points.columns()) {}

  void upload(const Input& input) override {
    const TwoSets placed(input);
    points_.upload(placed.sets[0]);
    others_.upload(placed.sets[1]);
    box_ = placed.box;
    unscale_ = placed.unscale;
  }

  void compute() override {
    forward_.run(points_, others_, box_);
    backward_.run(others_, points_, box_);
  }

  Output download() override {
    return hausdorff_output(forward_.farthest_squared(), backward_.farthest_squared(), unscale_);
  }

 private:
  using Set = std::invoke_result_t<decltype(allocate), BackendWorkspace&, const char*, AnyArray>;

  Set points_;
  Set others_;
  Direction forward_;
  Direction backward_;
  Box3 box_;
  float unscale_ = 1;
};

}  // namespace gpuduel
