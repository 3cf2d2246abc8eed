// One thread for each cell, which tries every function: once for the extremes, and once for each step of
// QuickSelect for a level.
#include "algorithms/envelope/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope {
namespace {

/// The squared distance from a point.
__device__ float value_at(float2 place, float2 point) {
  const float dx = place.x - point.x;
  const float dy = place.y - point.y;
  return dx * dx + dy * dy;
}

/// The height of a plane.
__device__ float value_at(float2 place, float4 plane) {
  return (plane.x * place.x + plane.y * place.y) + plane.z;
}

template <class Function>
__global__ void extremes_of_cell(Span<const Function> functions, Span<const float2> places,
                                 Span<float4> extremes) {
  if (thread_index() >= places.size) return;
  const float2 place = places[thread_index()];
  float least = beyond;
  float greatest = -beyond;
#pragma unroll 8
  for (int i = 0; i < static_cast<int>(functions.size); ++i) {
    const float value = value_at(place, functions[i]);
    least = fminf(least, value);
    greatest = fmaxf(greatest, value);
  }
  extremes[thread_index()] = {least, greatest, 0, 0};
}

/// One step of QuickSelect in one cell: the pivot becomes one end, and a value between the ends the pivot.
template <class Function>
__global__ void quickselect(Span<const Function> functions, Span<const float2> places, int rank,
                            Span<float4> brackets, Span<std::uint32_t> any_unsettled) {
  if (thread_index() >= places.size) return;
  const float2 place = places[thread_index()];
  float4& bracket = brackets[thread_index()];
  const float low = bracket.x;
  const float pivot = bracket.y;
  const float high = bracket.z;
  if (pivot == high) return;

  // The next pivot for either outcome of the count. With no value in between, it is the upper end.
  float below = pivot;
  float above = high;
  int count = 0;
#pragma unroll 8
  for (int i = 0; i < static_cast<int>(functions.size); ++i) {
    const float value = value_at(place, functions[i]);
    if (low < value && value < pivot) below = value;
    if (pivot < value && value < high) above = value;
    if (value <= pivot) ++count;
  }

  bracket = count >= rank ? float4{low, below, pivot, 0} : float4{pivot, above, high, 0};
  if (bracket.y != bracket.z) any_unsettled[0] = 1;
}

/// A function is a float2 for a point, or a float4 for a plane.
template <class Function>
class Textbook final : public EnvelopeJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : EnvelopeJob(gpu, shapes), extremes_(gpu.scratch<float>("extremes", {4 * band_size_})) {}

 private:
  Span<const Function> functions() const { return functions_.span().template as<Function>(); }

  Span<const float4> find_extremes() override {
    const Span<float4> extremes = extremes_.span().as<float4>();
    gpu_.launch<extremes_of_cell<Function>>(thread_per(samples_), functions(), places(), extremes);
    return extremes;
  }

  void narrow_brackets() override {
    gpu_.launch<quickselect<Function>>(thread_per(samples_), functions(), places(), rank_, brackets(),
                                       any_unsettled_);
  }

  Buffer<float> extremes_;
};

std::unique_ptr<AnyJob> prepare(Workspace& gpu, const Envelope::Input& shapes) {
  if (family_of(shapes) == Family::distance) return std::make_unique<Textbook<float2>>(gpu, shapes);
  return std::make_unique<Textbook<float4>>(gpu, shapes);
}

}  // namespace

Variant textbook() {
  return variant.prepared_by<Envelope>(
      {.name = "textbook", .idea = "a thread for each cell tries every function"}, prepare);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope
