// What every variant shares. The grid is taken in bands of cells, so that their state needs little memory.
// A variant finds a band's extremes or its level, and the job turns them into the field.
#pragma once

#include <algorithm>

#include <gpuduel/algorithms/envelope.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/envelope/functions.hpp"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope {

using Side = Envelope::Side;

// A bracket is (low, pivot, high), with count(<= low) < k <= count(<= high). It is settled when no value lies
// strictly between its ends. Then its pivot is `high`, the k-th value.

__device__ inline float shown(Family family, float value, float unscale) {
  return family == Family::distance ? sqrtf(value) * unscale : value;
}

/// Lists a band of the grid's cells as samples.
static __global__ void start_band(Span<const float> xs, Span<const float> ys, Index first_cell,
                                  Span<float2> places, Span<float4> brackets) {
  const Index own = thread_index();
  if (own >= places.size) return;
  places[own] = {xs[(first_cell + own) % xs.size], ys[(first_cell + own) / xs.size]};
  brackets[own] = {-beyond, -beyond, beyond, 0};
}

/// `found` holds the least and the greatest value, or for a level its bracket.
static __global__ void show_band(Span<const float4> found, Side side, Family family, float unscale,
                                 Span<float> band) {
  const Index own = thread_index();
  if (own >= band.size) return;
  const auto show = [&](float value) { return shown(family, value, unscale); };
  const float4 values = found[own];
  switch (side) {
    case Side::lower: band[own] = show(values.x); break;
    case Side::upper: band[own] = show(values.y); break;
    case Side::extent: band[own] = show(values.y) - show(values.x); break;
    case Side::level: band[own] = show(values.z); break;
  }
}

/// The transfers, and the extremes of a finished field.
class FieldJob : public Job<Envelope> {
 public:
  FieldJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        family_(family_of(shapes)),
        side_(shapes.side),
        functions_(gpu.input<float>("functions", {words_of(family_) * shapes.functions.rows()})),
        xs_(gpu.input<float>("column centres", {shapes.grid.width})),
        ys_(gpu.input<float>("row centres", {shapes.grid.height})),
        field_(gpu.output<float>("field", shapes.grid.shape())),
        least_(gpu, field_.size(), {Reduce::Op::argmin}),
        greatest_(gpu, field_.size(), {Reduce::Op::argmax}) {}

  void upload(const Input& input) final {
    const PlacedFunctions placed(input);
    functions_.upload(placed.functions);
    xs_.upload(placed.xs);
    ys_.upload(placed.ys);
    unscale_ = placed.unscale;
  }

  void compute() final {
    fill_field();
    argmin_ = least_.run(field_);
    argmax_ = greatest_.run(field_);
  }

  Output download() final {
    return envelope_output(field_.download(), gpu_.read(argmin_)[0], gpu_.read(argmax_)[0], passes_);
  }

 protected:
  virtual void fill_field() = 0;

  Workspace& gpu_;
  Family family_;
  Side side_;
  Buffer<float> functions_;
  Buffer<float> xs_;
  Buffer<float> ys_;
  Buffer<float> field_;
  float unscale_ = 1;
  Index passes_ = 1;

 private:
  TreeReduction<Extreme<float>> least_;
  TreeReduction<Extreme<float>> greatest_;
  Span<const std::uint64_t> argmin_;
  Span<const std::uint64_t> argmax_;
};

class EnvelopeJob : public FieldJob {
 public:
  EnvelopeJob(Workspace& gpu, const Input& shapes)
      : FieldJob(gpu, shapes),
        rank_(rank_of(shapes)),
        band_size_(round_up(std::min(element_count(shapes.grid.shape()), most_samples), 8)),
        places_(gpu.scratch<float>("places", {2 * band_size_})),
        brackets_(gpu.scratch<float>("brackets", {4 * band_size_})),
        any_unsettled_(gpu.scratch<std::uint32_t>("any cell unsettled", {1})) {}

 protected:
  void fill_field() final {
    passes_ = 1;
    for (Index first = 0; first < field_.size(); first += band_size_) {
      samples_ = std::min(band_size_, field_.size() - first);
      gpu_.launch<start_band>(thread_per(samples_), xs_, ys_, first, places(), brackets());
      const Span<const float4> found = side_ == Side::level ? find_level() : find_extremes();
      gpu_.launch<show_band>(thread_per(samples_), found, side_, family_, unscale_,
                             field_.span().subspan(first, samples_));
    }
  }

  /// Returns the least and the greatest value of each cell of the band.
  virtual Span<const float4> find_extremes() = 0;

  /// One step of QuickSelect in each cell of the band. Sets `any_unsettled_` if a cell needs another.
  virtual void narrow_brackets() = 0;

  Span<float2> places() const { return places_.span().as<float2>().subspan(0, samples_); }
  Span<float4> brackets() const { return brackets_.span().as<float4>().subspan(0, samples_); }

  Index rank_;
  Index band_size_;
  /// The cells in the present band.
  Index samples_ = 0;
  Buffer<float> places_;
  Buffer<float> brackets_;
  Buffer<std::uint32_t> any_unsettled_;

 private:
  Span<const float4> find_level() {
    Index passes = 0;
    do {
      gpu_.fill_bytes(any_unsettled_.span());
      narrow_brackets();
      passes_ = std::max(passes_, ++passes);
    } while (gpu_.read(any_unsettled_.span())[0] != 0);
    return brackets();
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope
