// The `within-bound` rule of the measures. What an output may get away with follows from the input alone.
#pragma once

#include <gpuduel/contract.hpp>

#include "algorithms/measures/measure.hpp"

namespace gpuduel::measure {

/// Holds outputs to the reference's search. The measure must outlive the judge.
Judge<ShapeMeasure> judge(const Description& measure, const Input& input);

/// For sets on which that search would take minutes: it runs on some of the points, and the place that it
/// finds is then evaluated on all of them.
Verdict check_by_subset(const Description& measure, const Input& input, const Output& got);

}  // namespace gpuduel::measure
