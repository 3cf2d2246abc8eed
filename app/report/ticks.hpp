#pragma once

#include <functional>
#include <string>
#include <vector>

#include <gpuduel/picture.hpp>

namespace gpuduel::app::report {

struct Tick {
  /// Of the way from the axis's `from` to its `to`.
  double fraction;
  std::string text;
};

/// Round values on an axis of this length, as many as leave each label the `space` that it needs.
std::vector<Tick> ticks_of(const Annotations::Axis& axis, double length,
                           const std::function<double(const std::string& label)>& space);

}  // namespace gpuduel::app::report
