#include <gpuduel/algorithms/envelope.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/envelope/functions.hpp"
#include "primitives/envelope_engine.cuh"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

using Side = Envelope::Side;

// A bracket is (low, pivot, high), with count(<= low) < k <= count(<= high). It is settled when no value lies
// strictly between its ends. Then its pivot is `high`, the k-th value.

/// Lists a band of the grid's cells as samples.
__global__ void start_band(Span<const float> xs, Span<const float> ys, Index first_cell, Span<float2> places,
                           Span<float4> brackets) {
  const Index own = thread_index();
  if (own >= places.size) return;
  places[own] = {xs[(first_cell + own) % xs.size], ys[(first_cell + own) / xs.size]};
  brackets[own] = {-beyond, -beyond, beyond, 0};
}

/// One step of QuickSelect in every cell: the pivot becomes one end, and a value between the ends the pivot.
__global__ void narrow(Span<const float4> answers, Span<float4> brackets, Span<std::uint32_t> any_unsettled) {
  const Index own = thread_index();
  if (own >= answers.size) return;
  const float4 old = brackets[own];
  if (old.y == old.z) return;
  const float4 answer = answers[own];
  const float4 next = answer.z >= 0 ? float4{old.x, fminf(answer.x, old.y), old.y, 0}
                                    : float4{old.y, fminf(answer.y, old.z), old.z, 0};
  brackets[own] = next;
  if (next.y != next.z) any_unsettled[0] = 1;
}

/// `found` holds the least and the greatest value, or for a level its bracket.
__global__ void show_band(Span<const float4> found, Side side, Family family, float unscale,
                          Span<float> band) {
  const Index own = thread_index();
  if (own >= band.size) return;
  const auto shown = [&](float value) { return family == Family::distance ? sqrtf(value) * unscale : value; };
  const float4 values = found[own];
  switch (side) {
    case Side::lower: band[own] = shown(values.x); break;
    case Side::upper: band[own] = shown(values.y); break;
    case Side::extent: band[own] = shown(values.y) - shown(values.x); break;
    case Side::level: band[own] = shown(values.z); break;
  }
}

/// Takes the grid in bands of cells, so that the state of the cells needs little memory.
template <const EvaluationMethod& method>
class EnvelopeJob final : public Job<Envelope> {
 public:
  EnvelopeJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        shapes_(shapes),
        field_(gpu.output<float>("field", shapes.grid.shape())),
        band_size_(method.capacity(field_.size(), shapes.functions.rows())),
        engine_(gpu, method, family_of(shapes), shapes.functions.rows(), band_size_),
        xs_(gpu.input<float>("column centres", {shapes.grid.width})),
        ys_(gpu.input<float>("row centres", {shapes.grid.height})),
        any_unsettled_(gpu.scratch<std::uint32_t>("any cell unsettled", {1})),
        least_(gpu, field_.size(), {Reduce::Op::argmin}),
        greatest_(gpu, field_.size(), {Reduce::Op::argmax}) {}

  void upload(const Input& input) override {
    const PlacedFunctions placed(input);
    engine_.functions.upload(placed.functions);
    xs_.upload(placed.xs);
    ys_.upload(placed.ys);
    unscale_ = placed.unscale;
  }

  void compute() override {
    passes_ = 1;
    for (Index first = 0; first < field_.size(); first += band_size_) {
      const Index samples = std::min(band_size_, field_.size() - first);
      gpu_.launch<start_band>(thread_per(samples), xs_, ys_, first,
                              engine_.places.span().as<float2>().subspan(0, samples), brackets());
      const Evaluation evaluation{.samples = samples, .functions = shapes_.functions.rows()};
      const Span<const float4> found =
          shapes_.side == Side::level ? find_level(evaluation) : engine_.run(evaluation);
      gpu_.launch<show_band>(thread_per(samples), found, shapes_.side, family_of(shapes_), unscale_,
                             field_.span().subspan(first, samples));
    }
    least_winner_ = least_.run(field_);
    greatest_winner_ = greatest_.run(field_);
  }

  Output download() override {
    return envelope_output(field_.download(), gpu_.read(least_winner_)[0], gpu_.read(greatest_winner_)[0],
                           passes_);
  }

 private:
  Span<float4> brackets() const { return engine_.questions.span().as<float4>(); }

  Span<const float4> find_level(Evaluation evaluation) {
    evaluation.combine = Combine::bracket;
    evaluation.rank = rank_of(shapes_);
    Index passes = 0;
    do {
      gpu_.fill_bytes(any_unsettled_.span());
      gpu_.launch<narrow>(thread_per(evaluation.samples), engine_.run(evaluation), brackets(),
                          any_unsettled_);
      passes_ = std::max(passes_, ++passes);
    } while (gpu_.read(any_unsettled_.span())[0] != 0);
    return brackets();
  }

  Workspace& gpu_;
  Input shapes_;
  Buffer<float> field_;
  Index band_size_;
  EnvelopeEngine engine_;
  Buffer<float> xs_;
  Buffer<float> ys_;
  Buffer<std::uint32_t> any_unsettled_;
  TreeReduction<Extreme<float>> least_;
  TreeReduction<Extreme<float>> greatest_;
  Span<const std::uint64_t> least_winner_;
  Span<const std::uint64_t> greatest_winner_;
  float unscale_ = 1;
  Index passes_ = 1;
};

}  // namespace

void add_envelope(Registry& registry) {
  const std::vector<std::string> sources{"cuda_backend/primitives/envelope_engine.cu",
                                         "cuda_backend/algorithms/envelope.cu"};
  registry.add(variant.job<EnvelopeJob<sample_by_sample>>(
      {"textbook", "a thread for each cell tries every function", sources}));
  registry.add(variant.job<EnvelopeJob<in_groups>>(
      {"tuned", "4 cells a thread share each load; slices fill the device", sources}));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
