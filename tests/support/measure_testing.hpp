// What the tests of the measures in 2D and in 3D share.
#pragma once

#include <cmath>
#include <functional>
#include <string>

#include <gpuduel/algorithms/measures.hpp>
#include <gpuduel/testing.hpp>

#include "geometry/space.hpp"

namespace gpuduel::measure_testing {

using Input = ShapeMeasure::Input;
using Output = ShapeMeasure::Output;

inline const Algorithm& algorithm_of(std::string_view name) { return *testing::registry().algorithm(name); }

inline Output reference(std::string_view name, const Input& input) {
  return std::any_cast<Output>(algorithm_of(name).run_reference(input));
}

inline std::string warnings_of(std::string_view name, const Input& input, const Output& output) {
  std::string text;
  for (const std::string& warning : algorithm_of(name).warnings(input, output)) text += warning;
  return text;
}

/// What the tolerance is relative to.
inline double unit_of(std::string_view name, const Input& input) {
  const Box3 box = Box3::around(input.points);
  const double side =
      (input.others.size() == 0 ? box : Box3::around(box, Box3::around(input.others))).longest_side();
  if (name == BoundingBox::name) return std::pow(side, input.points.columns());
  return name == OneMedian::name || name == FitCircle::name ? side * static_cast<double>(input.points.rows())
                                                            : side;
}

/// `change` gets each coordinate and its position.
inline Array<double> changed(const Array<double>& points,
                             const std::function<double(double, Index)>& change) {
  std::vector<double> words = points.to_vector();
  for (Index i = 0; i < points.size(); ++i) words[i] = change(words[i], i);
  return {points.shape(), words};
}

/// Any measure's variant.
struct Tested {
  const Backend& backend;
  const Variant& info;

  template <class A>
  Tested(const testing::Subject<A>& subject) : backend(subject.backend), info(subject.info) {}

  Output run(const Input& input) const {
    const auto output = std::any_cast<Output>(backend.run(info.algorithm, input, info.name));
    CHECK(output.lower <= output.value);
    CHECK(output.value <= output.upper);
    return output;
  }

  /// `digits` is how exactly the truth is known, relative to the unit.
  Output enclose(const Input& input, double truth, double digits = 1e-9) const {
    const Output output = run(input);
    const double unit = unit_of(info.algorithm, input);
    CAPTURE(truth, output.cells);
    CHECK(output.lower <= truth + digits * unit);
    CHECK(output.upper >= truth - digits * unit);
    return output;
  }

  /// The bounds must also be as close as the tolerance asks.
  Output require(const Input& input, double truth, double digits = 1e-9) const {
    const Output output = enclose(input, truth, digits);
    CAPTURE(truth, output.cells);
    CHECK(output.upper - output.lower <= input.tolerance * unit_of(info.algorithm, input));
    return output;
  }
};

}  // namespace gpuduel::measure_testing
