// Steering the `cuda-sim` backend. This header needs no CUDA.
#pragma once

#include <cstdint>
#include <optional>

namespace gpuduel::simulator {

/// The order in which blocks, warps and lanes take their turns. A correct kernel works in every one.
struct ThreadOrder {
  enum class Kind {
    varied,  ///< A job's first launch of a kernel runs backwards, its second forwards, and the rest seeded.
    forwards,
    backwards,
    seeded,
  };

  Kind kind = Kind::varied;
  std::uint64_t seed = 0;
};

/// For the whole process. With no order, the environment variable GPUDUEL_SIM_ORDER decides again.
void set_thread_order(std::optional<ThreadOrder> order);

}  // namespace gpuduel::simulator
