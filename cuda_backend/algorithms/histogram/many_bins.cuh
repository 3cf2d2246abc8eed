// Counting into more bins than one block's shared memory holds.
#pragma once

#include "algorithms/histogram/guess.cuh"
#include "primitives/visit_values.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::histogram {

/// The bin of a key that `bins` hold. Among millions of bins, rounding can put a guess two bins off.
__device__ inline unsigned bin_near(const Bins& bins, unsigned guess, Key key) {
#pragma unroll 1
  for (int looks = 0; looks < 3; ++looks) {
    const BinKeys guessed = keys_of(bins, guess);
    if (guessed.hold(key)) return guess;
    guess = key < guessed.start ? guess - 1 : umin(guess + 1, bins.last_bin);
  }
  return bins.search(key);
}

inline constexpr int band_threads = 1024;
inline constexpr Index band_bytes_per_bin = sizeof(Key) + sizeof(unsigned);

/// The blocks at y keep the y-th band of neighbouring bins in shared memory. Between them they read all the
/// values, and count those that belong to the band.
template <class T>
__global__ void __launch_bounds__(band_threads, 1)
    count_in_bands(Span<const T> values, Bins bins, unsigned bins_per_band, Span<unsigned> counts) {
  const unsigned first_bin = blockIdx.y * bins_per_band;
  const unsigned size = umin(bins_per_band, bins.last_bin + 1 - first_bin);
  const Span<Key> starts{dynamic_shared<Key>(), size};
  const Span<unsigned> counters{dynamic_shared<unsigned>() + size, size};
  Bins band{{.first = bins.starts[first_bin], .last = bins.last, .last_bin = size - 1}, starts};
  if (first_bin + size <= bins.last_bin) {
    const Key next_band = bins.starts[first_bin + size];
    if (next_band == band.first) return;  // Its bins are too narrow to hold any key.
    band.last = next_band - 1;
  }

#pragma unroll 8
  for (unsigned bin = threadIdx.x; bin < size; bin += band_threads) {
    starts[bin] = bins.starts[first_bin + bin];
    counters[bin] = 0;
  }
  __syncthreads();

  visit_values(values, [&](T value, unsigned) {
    const Key key = quick_key(value);
    if (!band.hold(key)) return;
    const unsigned guess = umin(umax(guess_bin(bins, value), first_bin) - first_bin, band.last_bin);
    atomicAdd(&counters[bin_near(band, guess, key)], 1U);
  });
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < size; bin += band_threads) {
    if (counters[bin] != 0) atomicAdd(&counts[first_bin + bin], counters[bin]);
  }
}

inline constexpr int caching_threads = 256;
inline constexpr int cache_bits = 10;

/// Atomics on one address in global memory take turns, so a frequent bin would hold up the whole GPU. Each
/// block therefore has a few counters in shared memory, which go to the first bins that ask. A frequent bin
/// nearly always asks early enough, provided that a block sees only a short stretch of the values.
template <class T>
__global__ void __launch_bounds__(caching_threads)
    count_through_cache(Span<const T> values, Bins bins, Span<unsigned> counts) {
  constexpr unsigned slots = 1U << cache_bits;
  constexpr unsigned nobody = ~0U;
  __shared__ unsigned owners[slots];
  __shared__ unsigned counters[slots];
  for (unsigned slot = threadIdx.x; slot < slots; slot += caching_threads) {
    owners[slot] = nobody;
    counters[slot] = 0;
  }
  __syncthreads();

  visit_values(values, [&](T value, unsigned) {
    const Key key = quick_key(value);
    if (!bins.hold(key)) return;
    const unsigned bin = bin_near(bins, guess_bin(bins, value), key);
    // Knuth's multiplicative hash, so that evenly spaced bins do not ask for one slot.
    const unsigned slot = bin * 0x9e3779b9U >> (32 - cache_bits);
    unsigned owner = peek(owners[slot]);
    if (owner == nobody) owner = atomicCAS(&owners[slot], nobody, bin);
    if (owner == nobody || owner == bin) {
      atomicAdd(&counters[slot], 1U);
    } else {
      atomicAdd(&counts[bin], 1U);
    }
  });
  __syncthreads();

  for (unsigned slot = threadIdx.x; slot < slots; slot += caching_threads) {
    if (owners[slot] != nobody) atomicAdd(&counts[owners[slot]], counters[slot]);
  }
}

/// Adds to `counts`.
template <class T>
void count_many_bins(Workspace& gpu, Span<const T> values, const Bins& bins, Span<unsigned> counts) {
  // Each band reads the values again, and has its counters cleared and added up. An atomic in global memory
  // takes as long as reading some 18 values.
  constexpr Index most_bands = 6;
  constexpr Index fewest_values_per_bin = 8;
  const Index bin_count = Index{bins.last_bin} + 1;
  const Index bands = ceil_div(bin_count, gpu.max_shared_bytes() / band_bytes_per_bin);
  if (bands > most_bands || values.size < fewest_values_per_bin * bin_count) {
    gpu.launch<count_through_cache<T>>(
        {.blocks = ceil_div(values.size, 4 * loads_per_visit * caching_threads), .threads = caching_threads},
        values, bins, counts);
    return;
  }

  // All bands run at once, so that one may find in the L2 cache what another has just read.
  const Index bins_per_band = ceil_div(bin_count, bands);
  gpu.launch<count_in_bands<T>>({.blocks = {std::max<Index>(gpu.multiprocessors() / bands, 1), bands},
                                 .threads = band_threads,
                                 .shared_bytes = bins_per_band * band_bytes_per_bin},
                                values, bins, static_cast<unsigned>(bins_per_band), counts);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::histogram
