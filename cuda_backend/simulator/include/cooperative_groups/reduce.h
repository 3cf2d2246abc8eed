// Reductions and scans over a cooperative group.
#pragma once

#include "../cooperative_groups.h"

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): CUDA's names
namespace cooperative_groups::inline simulated {

#define GPUDUEL_GROUP_OPERATION(name, result)       \
  template <class T>                                \
  struct name {                                     \
    T operator()(T a, T b) const { return result; } \
  };
GPUDUEL_GROUP_OPERATION(plus, a + b)
GPUDUEL_GROUP_OPERATION(less, b < a ? b : a)
GPUDUEL_GROUP_OPERATION(greater, a < b ? b : a)
GPUDUEL_GROUP_OPERATION(bit_and, (a & b))
GPUDUEL_GROUP_OPERATION(bit_or, a | b)
GPUDUEL_GROUP_OPERATION(bit_xor, a ^ b)
#undef GPUDUEL_GROUP_OPERATION

template <class T, class Operation = plus<T>>
T inclusive_scan(const coalesced_group& group, T value, Operation operation = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = operation(value, earlier);
  }
  return value;
}

template <class T, class Operation = plus<T>>
T exclusive_scan(const coalesced_group& group, T value, Operation operation = {}) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
  return group.thread_rank() == 0 ? T{} : earlier;
}

template <class T, class Operation>
T reduce(const coalesced_group& group, T value, Operation operation) {
  // Halving, as a GPU does, gives float sums its bits.
  for (unsigned distance = std::bit_ceil(group.size()) / 2; distance > 0; distance /= 2) {
    const T later = group.shfl_down(value, distance);
    if (group.thread_rank() + distance < group.size()) value = operation(value, later);
  }
  return group.shfl(value, 0);
}

template <class T, class Operation>
T reduce(const detail::WideTile& tile, T value, Operation operation, Site site = {}) {
  static gpuduel::simulator::SharedStorage<T[warpSize], alignof(T)> storage;
  auto& of_warp = storage.value;
  gpuduel::simulator::declare_shared(of_warp, "of_warp");
  const unsigned rank = detail::rank_in_block();
  value = reduce(coalesced_group(~0U), value, operation);
  if (rank % warpSize == 0) of_warp[rank / warpSize] = value;
  tile.sync(site);
  const T* const parts = &of_warp[(rank - tile.thread_rank()) / warpSize];
  value = parts[0];
  for (unsigned warp = 1; warp < tile.size() / warpSize; ++warp) value = operation(value, parts[warp]);
  tile.sync(site);
  return value;
}

}  // namespace cooperative_groups::inline simulated
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
