#pragma once

namespace gpuduel::simulator {

/// Forgets the copies that the last block never waited for.
void drop_pending_copies();

}  // namespace gpuduel::simulator
