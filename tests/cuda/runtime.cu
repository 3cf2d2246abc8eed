// Kernels with which both_ways_test.cpp tries the runtime.
#include <gpuduel/cuda.cuh>

#include "algorithms/reduce/ladder.cuh"
#include "both_ways.hpp"
#include "runtime/staging.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

using Values = RuntimeTrials::Values;

Workspace& own(gpuduel::Workspace& workspace) { return dynamic_cast<Workspace&>(workspace); }

__global__ void copy_values(Span<const int> from, Span<int> to) { to[thread_index()] = from[thread_index()]; }

template <int value, bool all>
__global__ void fill(Span<int> to) {
  if (all || thread_index() == 0) to[thread_index()] = value;
}

template <class Op>
__global__ void sum_of(Span<int> values) {
  if (thread_index() == 0) values[0] = static_cast<int>(Op{}(values[0], values[1]));
}

void launch_three_kernels(gpuduel::Workspace& workspace) {
  Workspace& gpu = own(workspace);
  const Buffer<int> from = gpu.input<int>("from", {8});
  const Buffer<int> to = gpu.output<int>("to", {8});
  const Buffer<int> spare = gpu.scratch<int>("spare", {8});
  gpu.launch<copy_values>({.blocks = 2, .threads = 4}, from, to);
  gpu.launch<copy_values>({.blocks = 0, .threads = 4}, from, to);
  gpu.launch<fill<7, true>>({.blocks = 1, .threads = 4}, spare.span().subspan(4, 4));
  gpu.launch<sum_of<Sum<int>>>({.blocks = 1, .threads = 1}, spare);
  gpu.finish();
}

__global__ void count_words(int words, Span<int> total) {
  int* const ones = dynamic_shared<int>();
  for (int i = threadIdx.x; i < words; i += blockDim.x) ones[i] = 1;
  __syncthreads();
  for (int i = threadIdx.x; i < words; i += blockDim.x) atomicAdd(&total[0], ones[words - 1 - i]);
}

Index count_shared_words(gpuduel::Workspace& workspace, Index& expected) {
  Workspace& gpu = own(workspace);
  const Buffer<int> total = gpu.output<int>("total", {1});
  expected = gpu.max_shared_bytes() / 4;
  gpu.fill_bytes(total.span());
  gpu.launch<count_words>({.blocks = 1, .threads = 1024, .shared_bytes = 4 * expected}, expected, total);
  return gpu.read(total.span())[0];
}

__global__ void halve_once(Span<int> slots) { reduce::halve(Sum<int>{}, slots.data, blockDim.x / 2); }

Values halve(gpuduel::Workspace& workspace, const Values& values) {
  Workspace& gpu = own(workspace);
  const Buffer<int> slots = gpu.scratch<int>("slots", {std::ssize(values)});
  gpu.write(slots.span(), values);
  gpu.launch<halve_once>({.blocks = 1, .threads = slots.size()}, slots);
  return gpu.read(slots.span().subspan(0, slots.size() / 2));
}

/// A status is 0 until it is known, then minus a tile's own value, and at last its running sum.
__global__ void sum_by_look_back(Span<int> ticket, Span<int> status, Span<int> steps) {
  const int tile = atomicAdd(&ticket[0], 1);
  int sum = tile + 1;
  if (tile > 0) publish(status[tile], -sum);
  steps[tile] = 0;
  for (int earlier = tile - 1, seen = -1; earlier >= 0 && seen < 0; --earlier) {
    for (seen = peek(status[earlier]); seen == 0; seen = peek(status[earlier])) pause();
    sum += abs(seen);
    ++steps[tile];
  }
  publish(status[tile], sum);
}

Values look_back(gpuduel::Workspace& workspace, int blocks, Values& steps_taken) {
  Workspace& gpu = own(workspace);
  const Buffer<int> ticket = gpu.scratch<int>("ticket", {1});
  const Buffer<int> status = gpu.output<int>("status", {blocks});
  const Buffer<int> steps = gpu.output<int>("steps", {blocks});
  gpu.fill_bytes(ticket.span());
  gpu.fill_bytes(status.span());
  gpu.launch<sum_by_look_back>({.blocks = blocks, .threads = 1}, ticket, status, steps);
  steps_taken = gpu.read(steps.span());
  return gpu.read(status.span());
}

AnyArray pass_through_chunks(gpuduel::Workspace& workspace, const AnyArray& values, Index chunk_bytes,
                             AnyArray& on_device) {
  const ArrayInfo info{.name = "values", .type = values.type(), .shape = values.shape(), .packing = rgba};
  detail::Staging staging(chunk_bytes);
  Allocation staged(info, own(workspace).stream(), &staging);
  Allocation plain(info, own(workspace).stream());
  staged.upload(values);
  plain.copy_from(staged);
  on_device = plain.download();
  return staged.download();
}

}  // namespace

RuntimeTrials runtime_trials() {
  return {.launch_three_kernels = launch_three_kernels,
          .allocate = [](gpuduel::Workspace& workspace) { own(workspace).scratch<int>("late", {1}); },
          .run_out_of_memory =
              [](gpuduel::Workspace& workspace) {
                const Allocation padded(
                    {.name = "huge", .shape = {max_elements, 1}, .packing = {.channels = 64}},
                    own(workspace).stream());
              },
          .write_to_null =
              [](gpuduel::Workspace& workspace) {
                own(workspace).launch<fill<7, true>>({.blocks = 1, .threads = 4}, Span<int>{});
              },
          .launch_too_many_threads =
              [](gpuduel::Workspace& workspace) {
                own(workspace).launch<count_words>({.blocks = 1, .threads = {64, 64}}, 0, Span<int>{});
              },
          .launch_with_too_much_shared_memory =
              [](gpuduel::Workspace& workspace) {
                Workspace& gpu = own(workspace);
                gpu.launch<count_words>(
                    {.blocks = 1, .threads = 1, .shared_bytes = gpu.max_shared_bytes() + 4}, 0, Span<int>{});
              },
          .count_shared_words = count_shared_words,
          .halve = halve,
          .look_back = look_back,
          .pass_through_chunks = pass_through_chunks};
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
