// The measures in double precision on the CPU: the reference, and what checks and pictures are made from.
#pragma once

#include "algorithms/measures/measure.hpp"

namespace gpuduel::measure {

class Reference final : private Evaluator {
 public:
  Reference(const Description& measure, const Input& input);

  const Frame& frame() const { return frame_; }
  Output solve();

  /// Of the box around the points that has these edges, in the original units.
  double volume_along(const Axes& axes);

  /// At cells that have no size unless `half` gives one. A median is as sharp as `tolerance` asks, relative
  /// to the input's.
  std::vector<Reading> read(const std::vector<Point>& cells, double tolerance, Point half = {});

  /// In the original units.
  Estimate estimate(Point cell, const Reading& reading) const;

  /// The gap that rounding alone may leave at this direction or centre, or else the one that was asked for.
  double reachable_gap(const Array<double>& where) const;

 private:
  std::vector<Answer> evaluate(Evaluation evaluation, const std::vector<Sample>& samples) override;

  const Description& measure_;
  Frame frame_;
  Index work_limit_;
  std::vector<double> points_;
};

/// The points over the objective, with the figure that was found.
Picture draw(const Description& measure, const Input& input, const Output& output);
Picture draw_in_3d(const Description& measure, const Input& input, const Output& output);

}  // namespace gpuduel::measure
