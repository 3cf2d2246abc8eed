// Blocks run one at a time, so a block that looks back would always find its predecessor finished. To
// exercise the rest of such a loop, `peek` shows the latest blocks as if they were still running: at first
// the very latest have published nothing, and those before them only their first value in each slot.
#pragma once

#include <cstdint>

namespace gpuduel::simulator {

void forget_publications();

/// Starts a block, and picks how far behind the others seem to it.
void lag_earlier_blocks(std::uint64_t random);

/// The running block has paused, which gives the others time.
void advance_earlier_blocks();

}  // namespace gpuduel::simulator
