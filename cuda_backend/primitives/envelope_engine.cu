#include "primitives/envelope_engine.cuh"

#include <algorithm>

#include "primitives/point_arithmetic.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

template <Family family, class Point>
using Function = std::conditional_t<family == Family::plane, float4, Point>;

template <Family family, class Point>
__device__ float value_at(Point place, Function<family, Point> function) {
  if constexpr (family == Family::distance) {
    return squared_distance(place, function);
  } else if constexpr (family == Family::plane) {
    return (function.x * place.x + function.y * place.y) + function.z;
  } else {
    return dot_product(function, place);
  }
}

/// The tally of no functions.
template <Combine combine>
__device__ float4 nothing() {
  if (combine == Combine::extremes) return {beyond, -beyond, 0, 0};
  if (combine == Combine::bracket) return {beyond, beyond, 0, 0};
  return {0, 0, 0, 0};
}

template <Family family, Combine combine, class Point>
__device__ void take(float4& tally, Point place, float4 question, Function<family, Point> function) {
  const float value = value_at<family>(place, function);
  const auto count_up_to = [value](float limit, float& count) {
    if (value <= limit) count += 1;
  };
  if constexpr (combine == Combine::extremes) {
    tally.x = fminf(tally.x, value);
    tally.y = fmaxf(tally.y, value);
  } else if constexpr (combine == Combine::bracket) {
    // Two two-sided tests: they pick the next pivot for either outcome of the count.
    if (question.x < value && value < question.y) tally.x = value;
    if (question.y < value && value < question.z) tally.y = value;
    count_up_to(question.y, tally.z);
  } else if constexpr (combine == Combine::counts) {
    count_up_to(question.x, tally.x);
    count_up_to(question.y, tally.y);
    count_up_to(question.z, tally.z);
    count_up_to(question.w, tally.w);
  } else {
    const float unless_near = value <= question.y ? question.z : 1.0F;
    const float weight = value <= question.x ? -1.0F : unless_near;
    const float inverse = rsqrtf(fmaxf(value, least_squared));
    const float radius = question.w;
    const float bend = fminf(2 * radius, 0.5F * radius * radius * inverse);
    tally.y = fmaf(weight * inverse, place.x - function.x, tally.y);
    tally.z = fmaf(weight * inverse, place.y - function.y, tally.z);
    if constexpr (has_z<Point>) {
      tally.x += fmaf(weight * inverse, value, fminf(weight, 0) * bend);
      tally.w = fmaf(weight * inverse, place.z - function.z, tally.w);
    } else {
      tally.x = fmaf(weight * inverse, value, tally.x);
      tally.w = fmaf(fmaxf(-weight, 0), bend, tally.w);
    }
  }
}

/// Tallies, merged in double.
template <Combine combine>
struct Total {
  double x = nothing<combine>().x;
  double y = nothing<combine>().y;
  double z = 0;
  double w = 0;

  __device__ void merge(float4 later) {
    if constexpr (combine == Combine::extremes) {
      x = fminf(x, later.x);
      y = fmaxf(y, later.y);
    } else if constexpr (combine == Combine::bracket) {
      x = later.x < beyond ? later.x : x;
      y = later.y < beyond ? later.y : y;
    } else {
      x += later.x;
      y += later.y;
    }
    z += later.z;
    w += later.w;
  }

  /// Near the rank, a surplus is exact as a float even when its count is not.
  __device__ float4 less(double rank) const {
    const double others = combine == Combine::counts ? rank : 0;
    return make_float4(x - others, y - others, z - rank, w - others);
  }
};

/// A thread takes a group of samples through one slice of the functions, so that each load serves them all.
/// The lanes of a warp mostly share a slice, and one load is broadcast to them.
template <Family family, Combine combine, class Point, int group_size>
__global__ void evaluate_slices(Span<const Function<family, Point>> functions, Span<const Point> places,
                                Span<const float4> questions, Slicing slicing, Span<float4> partials) {
  const Index slice = thread_index() / slicing.groups;
  const Index first_sample = thread_index() % slicing.groups * group_size;
  if (slice >= slicing.slices) return;

  Point place[group_size];
  float4 question[group_size];
  Total<combine> total[group_size];
  bool is_open = combine != Combine::bracket;
#pragma unroll
  for (int i = 0; i < group_size; ++i) {
    const Index sample = std::min(first_sample + i, places.size - 1);
    place[i] = places[sample];
    if constexpr (combine == Combine::extremes) may_be_unwritten(questions[sample]);
    question[i] = questions[sample];
    is_open = is_open || question[i].y != question[i].z;
  }

  const Index first = slice * slicing.slice_size;
  const int count = is_open ? std::min(slicing.slice_size, functions.size - first) : 0;
  const int run_size = combine == Combine::sums ? float_run : count;
  for (int done = 0; done < count; done += run_size) {
    const auto run = functions.subspan(first + done, min(run_size, count - done));
    float4 tally[group_size];
#pragma unroll
    for (float4& empty : tally) empty = nothing<combine>();
#pragma unroll 8
    for (int next = 0; next < static_cast<int>(run.size); ++next) {
      const Function<family, Point> function = run[next];
#pragma unroll
      for (int i = 0; i < group_size; ++i) take<family, combine>(tally[i], place[i], question[i], function);
    }
#pragma unroll
    for (int i = 0; i < group_size; ++i) total[i].merge(tally[i]);
  }

#pragma unroll
  for (int i = 0; i < group_size; ++i) {
    if (first_sample + i < places.size) partials[slice * places.size + first_sample + i] = total[i].less(0);
  }
}

template <Combine combine>
__global__ void merge_slices(Span<const float4> partials, Index slices, Index rank, Span<float4> answers) {
  const Index sample = thread_index();
  if (sample >= answers.size) return;
  Total<combine> total;
#pragma unroll 16
  for (Index slice = 0; slice < slices; ++slice) total.merge(partials[slice * answers.size + sample]);
  answers[sample] = total.less(rank);
}

EvaluationMethod method_for(const Workspace& gpu, Index functions, int dimensions) {
  EvaluationMethod method = in_groups;
  // A group's strided stores cost more than sharing so few loads saves. That matters on `envelope`'s grids.
  if (functions < 32 && dimensions == 2) method.group_size = 1;
  method.threads_wanted *= gpu.multiprocessors();
  return method;
}

}  // namespace

EnvelopeEngine::EnvelopeEngine(Workspace& gpu, Family family, Index function_count, Index capacity,
                               int dimensions)
    : gpu_(gpu),
      method_(method_for(gpu, function_count, dimensions)),
      family_(family),
      dimensions_(dimensions),
      partials_(gpu.scratch<float>(
          "answers of slices", {4 * method_.most_threads(capacity, function_count) * method_.group_size})),
      answers_(gpu.scratch<float>("answers", {4 * capacity})) {}

template <Family family, Combine combine, class Point>
void EnvelopeEngine::launch(const Evaluation& evaluation, const Lists& lists) {
  const Slicing slicing = method_.slice(evaluation.samples, evaluation.functions);
  const Launch threads{.blocks = ceil_div(slicing.threads(), 128), .threads = 128};
  const auto range =
      lists.functions.as<Function<family, Point>>().subspan(evaluation.first_function, evaluation.functions);
  const auto where = lists.places.as<Point>().subspan(0, evaluation.samples);
  const auto asked = lists.questions.as<float4>();
  const auto partials = partials_.span().as<float4>();
  if (method_.group_size != 1) {
    gpu_.launch<evaluate_slices<family, combine, Point, in_groups.group_size>>(threads, range, where, asked,
                                                                               slicing, partials);
  } else if constexpr (!has_z<Point>) {
    gpu_.launch<evaluate_slices<family, combine, Point, 1>>(threads, range, where, asked, slicing, partials);
  }
  gpu_.launch<merge_slices<combine>>({.blocks = ceil_div(evaluation.samples, 64), .threads = 64}, partials,
                                     slicing.slices, evaluation.rank,
                                     answers_.span().as<float4>().subspan(0, evaluation.samples));
}

template <class Point>
void EnvelopeEngine::choose_kernel(const Evaluation& evaluation, const Lists& lists) {
  using enum Family;
  using enum Combine;
  // Only these pairs are used, and each costs compile time.
  const auto is = [&](Family family, Combine combine) {
    return family_ == family && evaluation.combine == combine;
  };
  if (is(distance, extremes)) {
    launch<distance, extremes, Point>(evaluation, lists);
  } else if (is(distance, bracket) && !has_z<Point>) {
    launch<distance, bracket, float2>(evaluation, lists);
  } else if (is(distance, counts)) {
    launch<distance, counts, Point>(evaluation, lists);
  } else if (is(distance, sums)) {
    launch<distance, sums, Point>(evaluation, lists);
  } else if (is(plane, extremes) && !has_z<Point>) {
    launch<plane, extremes, float2>(evaluation, lists);
  } else if (is(plane, bracket) && !has_z<Point>) {
    launch<plane, bracket, float2>(evaluation, lists);
  } else if (is(projection, extremes)) {
    launch<projection, extremes, Point>(evaluation, lists);
  } else {
    throw std::logic_error("no kernel combines this family in this way");
  }
}

Span<const float4> EnvelopeEngine::run(const Evaluation& evaluation, const Lists& lists) {
  dimensions_ == 3 ? choose_kernel<float4>(evaluation, lists) : choose_kernel<float2>(evaluation, lists);
  return answers_.span().as<float4>().subspan(0, evaluation.samples);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
