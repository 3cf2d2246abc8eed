#include "algorithms/measures/finite_box.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <span>

#include <gpuduel/error.hpp>
#include <gpuduel/reference.hpp>

namespace gpuduel::measure {
namespace {

/// Values are dealt in turn to so many lanes, which the compiler can then update several at a time. With two
/// columns or three, each lane sees only one of them.
constexpr std::size_t lanes = 24;

struct Survey {
  Box3 box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
  /// The sum of 0 times each value, which is NaN unless all are finite.
  double zero = 0;
};

Survey survey_of(std::span<const double> rows, Index columns) {
  std::array<double, lanes> least{};
  std::array<double, lanes> greatest{};
  std::array<double, lanes> zeros{};
  least.fill(HUGE_VAL);
  greatest.fill(-HUGE_VAL);
  for (std::size_t first = 0; first < rows.size(); first += lanes) {
    const std::size_t count = std::min(lanes, rows.size() - first);
    for (std::size_t lane = 0; lane < count; ++lane) {
      const double value = rows[first + lane];
      least[lane] = std::min(least[lane], value);
      greatest[lane] = std::max(greatest[lane], value);
      zeros[lane] += 0 * value;
    }
  }
  Survey survey;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const Index axis = static_cast<Index>(lane) % columns;
    survey.box.low[axis] = std::min(survey.box.low[axis], least[lane]);
    survey.box.high[axis] = std::max(survey.box.high[axis], greatest[lane]);
    survey.zero += zeros[lane];
  }
  return survey;
}

}  // namespace

Box3 finite_box(const std::string& name, const Array<double>& points) {
  const Index columns = points.columns();
  const std::span<const double> values = points.values();
  Survey all;
  std::mutex joining;
  parallel_for(points.rows(), 4 * columns, [&](Index begin, Index end) {
    const Survey own = survey_of(values.subspan(begin * columns, (end - begin) * columns), columns);
    const std::scoped_lock lock(joining);
    all = {.box = Box3::around(all.box, own.box), .zero = all.zero + own.zero};
  });
  if (std::isnan(all.zero)) {
    const auto bad = std::ranges::find_if_not(values, [](double value) { return std::isfinite(value); });
    throw RowError(name, (bad - values.begin()) / columns, to_text(*bad) + " is not a finite number");
  }
  if (columns == 2) all.box.low.z = all.box.high.z = 0;
  // Adding 0 turns -0 into 0, so it does not matter which of them a thread brought first.
  return {all.box.low + Point3{}, all.box.high + Point3{}};
}

}  // namespace gpuduel::measure
