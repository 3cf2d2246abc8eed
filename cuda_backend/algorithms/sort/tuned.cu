// A radix sort that reads and writes the keys once for each 8-bit digit, after Adinets and Merrill's Onesweep
// (2022). A tile is put in order in shared memory, learns from the earlier tiles where each digit's keys go,
// and leaves in runs.
#include <utility>

#include "algorithms/sort/radix_job.cuh"
#include "numerics/ordered_key.hpp"
#include "primitives/block_scan.cuh"
#include "primitives/visit_values.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {
namespace {

constexpr int digit_bits = 8;
constexpr int radix = 1 << digit_bits;
constexpr int digits_per_key = 4;

/// Digit 0 is the lowest.
template <class T>
__device__ unsigned digit_of(T key, unsigned position) {
  return __byte_perm(ordered_key(key), 0, 0x4440 + position);
}

/// All zero at the start.
struct DigitCounts {
  /// First how many keys have each digit, and then how many have a lower one.
  unsigned totals[digits_per_key][radix];
  unsigned tiles_taken[digits_per_key];
};

constexpr int digit_counting_threads = 512;

/// Counts all four digits in one reading. Each bank of shared memory counts one position of digit, and the
/// lanes of a warp take the positions in different orders, so no two ever meet in a bank.
template <class T>
__global__ void __launch_bounds__(digit_counting_threads)
    count_digits(Span<const T> keys, Span<DigitCounts> digits) {
  __shared__ unsigned counts[radix][warp_size];
  for (int digit = warp_index(); digit < radix; digit += digit_counting_threads / warp_size)
    counts[digit][lane_index()] = 0;
  __syncthreads();

  visit_values(keys, [&](T key, unsigned) {
#pragma unroll
    for (unsigned turn = 0; turn < digits_per_key; ++turn) {
      const unsigned bank = lane_index() ^ turn;
      atomicAdd(&counts[digit_of(key, bank % digits_per_key)][bank], 1U);
    }
  });
  __syncthreads();

  for (unsigned i = threadIdx.x; i < radix * digits_per_key; i += digit_counting_threads) {
    const unsigned digit = i / digits_per_key;
    unsigned total = 0;
    for (unsigned copy = 0; copy < warp_size; copy += digits_per_key)
      total += counts[digit][(i + copy) % warp_size];
    if (total != 0) atomicAdd(&digits[0].totals[i % digits_per_key][digit], total);
  }
}

/// One block for each position of digit.
__global__ void scan_digit_totals(Span<DigitCounts> digits) {
  unsigned& total = digits[0].totals[blockIdx.x][threadIdx.x];
  total = exclusive_scan_block<radix>(Add<unsigned>{}, total).before;
}

/// What each tile tells the later ones about one digit: first its own count, and then, once it knows, the
/// count of all tiles up to itself. A note of 0 is still to come.
struct DigitNotes {
  static constexpr int notes_at_once = 4;
  static constexpr unsigned own_count = 1;
  static constexpr unsigned running_count = 1 << 16;

  Span<unsigned> notes;
  unsigned digit;

  __device__ unsigned& of(int tile) const { return notes[tile * radix + digit]; }

  __device__ void publish_own(int tile, unsigned count) const { publish(of(tile), own_count + count); }

  /// Near 2^32 keys a count may not fit, and the last few tiles then look a little further back.
  __device__ void publish_running(int tile, unsigned count) const {
    if (count <= ~running_count) publish(of(tile), running_count + count);
  }

  /// A tile is done every few dozen nanoseconds and a load takes hundreds, so this loads several notes at
  /// once.
  __device__ unsigned count_before(int tile) const {
    unsigned count = 0;
    for (int nearest = tile - 1;; nearest -= notes_at_once) {
      unsigned seen[notes_at_once];
#pragma unroll
      for (int i = 0; i < notes_at_once; ++i) seen[i] = nearest < i ? running_count : peek(of(nearest - i));
#pragma unroll
      for (int i = 0; i < notes_at_once; ++i) {
        while (seen[i] == 0) {
          pause();
          seen[i] = peek(of(nearest - i));
        }
        if (seen[i] >= running_count) return count + (seen[i] - running_count);
        count += seen[i] - own_count;
      }
    }
  }
};

/// The lanes for which `bit` is zero or not zero just as it is for this one.
__device__ unsigned lanes_agreeing(unsigned bit) {
#ifdef __CUDA_ARCH__
  // The C++ below, in two instructions. Votes keep the logic unit busy, so the multiplier takes the
  // complement, as -x - 1. A constant -1 would be folded back into logic, so it comes from gridDim.y.
  unsigned lanes = 0;
  asm volatile(
      "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1;"
      "  @!set mad.lo.s32 %0, %0, %2, %2; }"
      : "=&r"(lanes)
      : "r"(bit), "r"(-static_cast<int>(gridDim.y)));
  return lanes;
#else
  const unsigned votes = __ballot_sync(all_lanes, bit != 0 ? 1 : 0);
  return bit != 0 ? votes : ~votes;
#endif
}

__device__ unsigned in_all_three(unsigned a, unsigned b, unsigned c) {
#ifdef __CUDA_ARCH__
  // One instruction, where the compiler would use two.
  asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
  return a;
#else
  return a & b & c;
#endif
}

/// Gives the lanes that share a digit that digit's next slots, in the order of the lanes.
__device__ unsigned take_slot(unsigned* next_slots, unsigned digit) {
  unsigned peers = all_lanes;
#pragma unroll
  for (int bit = 0; bit < digit_bits; bit += 2) {
    const unsigned in_this_bit = lanes_agreeing(digit & (1U << bit));
    peers = in_all_three(peers, in_this_bit, lanes_agreeing(digit & (2U << bit)));
  }

  const unsigned lower_lanes = (1U << lane_index()) - 1;
  const bool is_last_peer = peers <= 2 * lower_lanes + 1;
  const unsigned slot = next_slots[digit] + __popc(peers & lower_lanes);
  __syncwarp();
  if (is_last_peer) next_slots[digit] = slot + 1;
  __syncwarp();
  return slot;
}

/// Each warp takes `rows` neighbouring rows of 32 keys: about the most that fit the 64 KB of an sm_75 block.
template <bool with_indices>
struct SweepTiles {
  static constexpr bool has_indices = with_indices;
  static constexpr int threads = 256;
  static constexpr int rows = with_indices ? 24 : 52;
  static constexpr int blocks_per_multiprocessor = 3;
  static constexpr int size = threads * rows;
};

template <class T, class Tiles>
struct SweepMemory {
  T keys[Tiles::size];
  unsigned indices[Tiles::has_indices ? Tiles::size : 1];
  /// First each warp's count of each digit, and then its next slot in `keys` for that digit.
  unsigned of_warps[Tiles::threads / warp_size][radix];
  /// From a slot of each digit to its place in the whole output.
  unsigned offsets[radix];
  int tile;
  unsigned position;
};

template <class T, class Tiles>
__device__ void load_rows(const KeyList<T>& from, Index first, T (&keys)[Tiles::rows],
                          unsigned (&indices)[Tiles::rows]) {
  const int left = static_cast<int>(llmin(from.keys.size - first, Tiles::size));
  // The padding has the last key, so it stays behind every real one.
#pragma unroll
  for (int row = 0; row < Tiles::rows; ++row)
    keys[row] = row * warp_size < left ? from.keys[first + row * warp_size] : value_of_key<T>(~Key{0});
  if constexpr (Tiles::has_indices) {
#pragma unroll
    for (int row = 0; row < Tiles::rows; ++row) {
      const Index i = first + row * warp_size;
      indices[row] =
          row * warp_size < left && from.indices.size > 0 ? from.indices[i] : static_cast<unsigned>(i);
    }
  }
}

/// Sorts by one digit, stably. Thread d also looks after digit d.
template <class T, class Tiles>
__global__ void __launch_bounds__(Tiles::threads, Tiles::blocks_per_multiprocessor)
    sweep(KeyList<T> from, KeyList<T> to, unsigned position, Span<DigitCounts> digits,
          Span<unsigned> tile_notes) {
  constexpr int rows = Tiles::rows;
  constexpr int warps = Tiles::threads / warp_size;
  auto& shared = *dynamic_shared<SweepMemory<T, Tiles>>();
  unsigned* const of_my_warp = shared.of_warps[warp_index()];

  // Tiles are taken in turn, so every tile that this one waits for has started.
  if (threadIdx.x == 0) {
    shared.tile = static_cast<int>(atomicAdd(&digits[0].tiles_taken[position], 1U));
    shared.position = position;
  }
  for (int digit = lane_index(); digit < radix; digit += warp_size) of_my_warp[digit] = 0;
  __syncthreads();
  const int tile = shared.tile;
  const int tile_size = static_cast<int>(llmin(from.keys.size - Index{tile} * Tiles::size, Tiles::size));
  const int warp_start = warp_index() * rows * warp_size;
  // A vote tells the compiler that the whole warp branches alike.
  const bool warp_has_keys = __any_sync(all_lanes, warp_start < tile_size ? 1 : 0) != 0;

  T keys[rows];
  unsigned indices[rows];
  if (warp_has_keys) {
    load_rows<T, Tiles>(from, Index{tile} * Tiles::size + warp_start + lane_index(), keys, indices);
#pragma unroll
    for (const T key : keys) atomicAdd(&of_my_warp[digit_of(key, position)], 1U);
  }
  __syncthreads();

  const DigitNotes notes{tile_notes, threadIdx.x};
  const bool has_digit = threadIdx.x < radix;
  unsigned count = 0;
  if (has_digit) {
    for (int warp = 0; warp < warps; ++warp) count += shared.of_warps[warp][threadIdx.x];
    notes.publish_own(tile, count);
  }
  const unsigned first_slot = exclusive_scan_block<Tiles::threads>(Add<unsigned>{}, count).before;
  if (has_digit) {
    unsigned slot = first_slot;
    for (int warp = 0; warp < warps; ++warp) slot += std::exchange(shared.of_warps[warp][threadIdx.x], slot);
  }
  __syncthreads();

  // Read afresh, or the compiler would keep every key's digit in a register of its own.
  position = shared.position;
  if (warp_has_keys) {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const unsigned slot = take_slot(of_my_warp, digit_of(keys[row], position));
      shared.keys[slot] = keys[row];
      if constexpr (Tiles::has_indices) shared.indices[slot] = indices[row];
    }
  }

  if (has_digit) {
    const unsigned lower_digits = digits[0].totals[position][threadIdx.x];
    const unsigned before = notes.count_before(tile);
    notes.publish_running(tile, before + count);
    shared.offsets[threadIdx.x] = lower_digits + before - first_slot;
  }
  __syncthreads();

  const auto write_out = [&](unsigned slot) {
    const T key = shared.keys[slot];
    const unsigned place = slot + shared.offsets[digit_of(key, position)];
    to.keys[place] = key;
    if constexpr (Tiles::has_indices) to.indices[place] = shared.indices[slot];
  };
  if (tile_size == Tiles::size) {
#pragma unroll
    for (int row = 0; row < rows; ++row) write_out(row * Tiles::threads + threadIdx.x);
  } else {
    for (int slot = threadIdx.x; slot < tile_size; slot += Tiles::threads) write_out(slot);
  }
}

template <class T>
class OneSweepJob final : public RadixJob<T> {
 public:
  OneSweepJob(Workspace& gpu, const Sort::Input& shapes)
      : RadixJob<T>(gpu, shapes),
        tiles_(ceil_div(this->count(), shapes.indices ? SweepTiles<true>::size : SweepTiles<false>::size)),
        digits_(gpu.scratch<DigitCounts>("digit counts", {1})),
        notes_(gpu.scratch<unsigned>("tile notes", {digits_per_key * tiles_ * radix})) {}

  void compute() override {
    Workspace& gpu = this->gpu();
    gpu.fill_bytes(digits_.span());
    gpu.fill_bytes(notes_.span());
    gpu.launch<count_digits<T>>(visiting(gpu, this->count(), digit_counting_threads, 4),
                                this->after_passes(0).keys, digits_);
    gpu.launch<scan_digit_totals>({.blocks = digits_per_key, .threads = radix}, digits_);
    if (this->with_indices()) {
      sweep_all_digits<SweepTiles<true>>(gpu);
    } else {
      sweep_all_digits<SweepTiles<false>>(gpu);
    }
  }

 private:
  template <class Tiles>
  void sweep_all_digits(Workspace& gpu) {
    for (int position = 0; position < digits_per_key; ++position) {
      gpu.launch<sweep<T, Tiles>>(
          {.blocks = tiles_, .threads = Tiles::threads, .shared_bytes = sizeof(SweepMemory<T, Tiles>)},
          this->after_passes(position), this->after_passes(position + 1), position, digits_,
          notes_.span().subspan(position * tiles_ * radix, tiles_ * radix));
    }
  }

  Index tiles_;
  Buffer<DigitCounts> digits_;
  Buffer<unsigned> notes_;
};

}  // namespace

Variant tuned() {
  return variant.job<OneSweepJob>({"tuned", "radix sort with one sweep for each 8-bit digit"},
                                  &Sort::Input::keys);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
