// The one tensor instruction that the simulator has, for kernels that use it through inline PTX on a GPU.
#pragma once

namespace gpuduel::simulator {

/// mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32, on finite values. PTX leaves its rounding open, so this
/// is coarse on purpose: subnormal halves count as 0, and every term is cut to the 24 bits of the largest.
void multiply_add_halves(float (&sums)[4], const unsigned (&a)[4], const unsigned (&b)[2]);

}  // namespace gpuduel::simulator
