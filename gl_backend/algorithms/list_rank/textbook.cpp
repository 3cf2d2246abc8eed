// Pointer jumping alone, with "list_rank/jump.frag". The job is in a header, because `tuned` falls back on
// it.
#include "algorithms/list_rank/pointer_jumping.hpp"

namespace gpuduel::gl::list_rank {

Variant textbook() { return variant.job<PointerJumping>({"textbook", "log n passes of pointer jumping"}); }

}  // namespace gpuduel::gl::list_rank
