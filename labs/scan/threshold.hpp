// What both drivers need for compaction.
#pragma once

#include <gpuduel/lab/driver.hpp>

namespace gpuduel::lab {

/// The number in an option such as "gt:0".
inline int threshold() { return std::stoi(option("keep").substr(3)); }

inline void hand_in_kept(std::vector<double> kept, double count) {
  if (count >= 0 && count <= kept.size()) kept.resize(static_cast<std::size_t>(count));
  hand_in("count", {count});
  hand_in("values", kept);
}

}  // namespace gpuduel::lab
