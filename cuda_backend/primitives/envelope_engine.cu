#include "primitives/envelope_engine.cuh"

#include <algorithm>

#include "primitives/point_arithmetic.cuh"
#include "primitives/reduction.cuh"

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
                                Span<const float4> questions, Slicing slicing, Index rank,
                                Span<float4> partials) {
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
    if (first_sample + i < places.size)
      partials[slice * places.size + first_sample + i] = total[i].less(rank);
  }
}

/// Whether the tallies may be merged in any order, and still give the same bits.
constexpr bool ignores_order(Combine combine) {
  return combine == Combine::extremes || combine == Combine::counts;
}

template <Combine combine>
__device__ float4 merged_across_lanes(float4 tally) {
  if constexpr (combine == Combine::extremes) {
    return {reduce_warp([](float a, float b) { return fminf(a, b); }, tally.x),
            reduce_warp([](float a, float b) { return fmaxf(a, b); }, tally.y), 0, 0};
  } else {
    const Sum<float> sum;
    return {reduce_warp(sum, tally.x), reduce_warp(sum, tally.y), reduce_warp(sum, tally.z),
            reduce_warp(sum, tally.w)};
  }
}

constexpr int evaluating_threads = 128;

/// For few samples. A whole warp takes a group through a slice, and its lanes take the functions in turn.
/// That keeps 32 times as many threads busy for each slice that must be merged. Asking for only one block at
/// once lets the compiler spend registers on loading ahead.
template <Family family, Combine combine, class Point, int group_size>
__global__ void __launch_bounds__(evaluating_threads, 1)
    evaluate_in_warps(Span<const Function<family, Point>> functions, Span<const Point> places,
                      Span<const float4> questions, Slicing slicing, Index rank, Span<float4> partials) {
  const Index warp = thread_index() / warp_size;
  const Index slice = warp / slicing.groups;
  const Index first_sample = warp % slicing.groups * group_size;
  if (slice >= slicing.slices) return;

  Point place[group_size];
  float4 question[group_size]{};
  float4 tally[group_size];
#pragma unroll
  for (int i = 0; i < group_size; ++i) {
    const Index sample = std::min(first_sample + i, places.size - 1);
    place[i] = places[sample];
    if constexpr (combine != Combine::extremes) question[i] = questions[sample];
    tally[i] = nothing<combine>();
  }

  const Index first = slice * slicing.slice_size;
  const auto run = functions.subspan(first, std::min(slicing.slice_size, functions.size - first));
#pragma unroll 8
  for (int next = lane_index(); next < static_cast<int>(run.size); next += warp_size) {
    const Function<family, Point> function = run[next];
#pragma unroll
    for (int i = 0; i < group_size; ++i) take<family, combine>(tally[i], place[i], question[i], function);
  }

#pragma unroll
  for (int i = 0; i < group_size; ++i) {
    Total<combine> total;
    total.merge(merged_across_lanes<combine>(tally[i]));
    if (lane_index() == 0 && first_sample + i < places.size)
      partials[slice * places.size + first_sample + i] = total.less(rank);
  }
}

constexpr int merging_threads = 64;

/// Merges in the slices' order. A thread loads a batch before it uses any, or it would wait for memory once
/// for each slice.
template <Combine combine>
__global__ void __launch_bounds__(merging_threads, 1)
    merge_slices(Span<const float4> partials, Index slices, Index rank, Span<float4> answers) {
  constexpr int batch_size = 16;
  const Index sample = thread_index();
  if (sample >= answers.size) return;
  Total<combine> total;
  Index slice = 0;
  for (; slice + batch_size <= slices; slice += batch_size) {
    float4 batch[batch_size];
#pragma unroll
    for (int i = 0; i < batch_size; ++i) batch[i] = partials[(slice + i) * answers.size + sample];
#pragma unroll
    for (const float4 partial : batch) total.merge(partial);
  }
  for (; slice < slices; ++slice) total.merge(partials[slice * answers.size + sample]);
  answers[sample] = total.less(rank);
}

/// Counts and sums come with few samples and up to 1,024 slices, so a whole warp adds the slices of one
/// sample. The order is fixed, and with it the bits. The rank of a sum is 0.
__global__ void __launch_bounds__(merging_threads, 1)
    add_slices(Span<const float4> partials, int slices, Index rank, Span<float4> answers) {
  const Index sample = thread_index() / warp_size;
  if (sample >= answers.size) return;
  Total<Combine::counts> total;
#pragma unroll 8
  for (int slice = lane_index(); slice < slices; slice += warp_size)
    total.merge(partials[slice * answers.size + sample]);
  const Sum<double> sum;
  total = {reduce_warp(sum, total.x), reduce_warp(sum, total.y), reduce_warp(sum, total.z),
           reduce_warp(sum, total.w)};
  if (lane_index() == 0) answers[sample] = total.less(rank);
}

/// The same groups, with slices long enough for a warp, and so never more of them.
Slicing for_warps(const Slicing& for_threads, Index functions) {
  const Index size = std::max<Index>(for_threads.slice_size, 128 * warp_size);
  return {.groups = for_threads.groups, .slices = ceil_div(functions, size), .slice_size = size};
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
  Slicing slicing = method_.slice(evaluation.samples, evaluation.functions);
  const bool wants_threads = slicing.slices >= 4 && 2 * slicing.threads() < method_.threads_wanted;
  const bool in_warps = wants_threads && ignores_order(combine);
  // A sum's bits depend on its slices, so it gains threads by giving up its groups.
  const bool in_ones = method_.group_size == 1 || (wants_threads && combine == Combine::sums);
  if (in_warps) slicing = for_warps(slicing, evaluation.functions);
  if (in_ones) slicing.groups = evaluation.samples;

  const Launch threads{.blocks = ceil_div(slicing.threads() * (in_warps ? warp_size : 1), evaluating_threads),
                       .threads = evaluating_threads};
  const auto range =
      lists.functions.as<Function<family, Point>>().subspan(evaluation.first_function, evaluation.functions);
  const auto where = lists.places.as<Point>().subspan(0, evaluation.samples);
  const auto asked = lists.questions.as<float4>();
  const auto answers = answers_.span().as<float4>().subspan(0, evaluation.samples);
  // A lone slice gives the answers itself.
  const bool merges = slicing.slices > 1;
  const auto partials = merges ? partials_.span().as<float4>() : answers;
  const Index rank = merges ? 0 : evaluation.rank;

  constexpr int group_size = in_groups.group_size;
  if (in_warps) {
    if constexpr (ignores_order(combine)) {
      gpu_.launch<evaluate_in_warps<family, combine, Point, group_size>>(threads, range, where, asked,
                                                                         slicing, rank, partials);
    }
  } else if (!in_ones) {
    gpu_.launch<evaluate_slices<family, combine, Point, group_size>>(threads, range, where, asked, slicing,
                                                                     rank, partials);
  } else if constexpr (!has_z<Point> || combine == Combine::sums) {
    gpu_.launch<evaluate_slices<family, combine, Point, 1>>(threads, range, where, asked, slicing, rank,
                                                            partials);
  }
  if (!merges) return;
  if constexpr (combine == Combine::counts || combine == Combine::sums) {
    gpu_.launch<add_slices>(
        {.blocks = ceil_div(answers.size * warp_size, merging_threads), .threads = merging_threads}, partials,
        static_cast<int>(slicing.slices), evaluation.rank, answers);
  } else {
    gpu_.launch<merge_slices<combine>>(
        {.blocks = ceil_div(answers.size, merging_threads), .threads = merging_threads}, partials,
        slicing.slices, evaluation.rank, answers);
  }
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
