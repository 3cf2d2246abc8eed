// A thread takes one sample, which is a cell of the search, through one slice of the points. A second kernel
// merges the slices. common/geometry/evaluation.hpp says what each Combine asks and answers.
#include <algorithm>

#include "algorithms/measures/uploads.cuh"
#include "primitives/point_arithmetic.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures {
namespace {

/// The least and the greatest squared distance from a centre, or projection on a direction.
template <Family family, class Point>
__device__ float4 extremes(Span<const Point> points, Point place, float4) {
  float least = beyond;
  float greatest = -beyond;
#pragma unroll 16  // With so few threads, only loads that are in flight together hide the wait for memory.
  for (int i = 0; i < static_cast<int>(points.size); ++i) {
    const Point point = points[i];
    const float value =
        family == Family::distance ? squared_distance(place, point) : dot_product(place, point);
    least = fminf(least, value);
    greatest = fmaxf(greatest, value);
  }
  return {least, greatest, 0, 0};
}

/// The question is four squared distances. Counts the points within each.
template <class Point>
__device__ float4 counts(Span<const Point> points, Point place, float4 question) {
  float4 count{};
#pragma unroll 16
  for (int i = 0; i < static_cast<int>(points.size); ++i) {
    const float squared = squared_distance(place, points[i]);
    if (squared <= question.x) count.x += 1;
    if (squared <= question.y) count.y += 1;
    if (squared <= question.z) count.z += 1;
    if (squared <= question.w) count.w += 1;
  }
  return count;
}

/// A weighted sum of distances, its gradient, and the most that it can bend within a radius.
template <class Point>
__device__ float4 sums(Span<const Point> points, Point place, float4 question) {
  // Short runs are added as floats, and the runs as doubles, which keeps the rounding error small.
  double total[4]{};
  for (Index first = 0; first < points.size; first += float_run) {
    const auto run = points.subspan(first, std::min(Index{float_run}, points.size - first));
    float sum[4]{};
#pragma unroll 16
    for (int i = 0; i < static_cast<int>(run.size); ++i) {
      const Point point = run[i];
      const float squared = squared_distance(place, point);
      const float unless_near = squared <= question.y ? question.z : 1.0F;
      const float weight = squared <= question.x ? -1.0F : unless_near;
      const float inverse = rsqrtf(fmaxf(squared, least_squared));
      const float radius = question.w;
      const float bend = fminf(2 * radius, 0.5F * radius * radius * inverse);
      sum[1] = fmaf(weight * inverse, place.x - point.x, sum[1]);
      sum[2] = fmaf(weight * inverse, place.y - point.y, sum[2]);
      if constexpr (has_z<Point>) {  // The bend has no float of its own.
        sum[0] += fmaf(weight * inverse, squared, fminf(weight, 0) * bend);
        sum[3] = fmaf(weight * inverse, place.z - point.z, sum[3]);
      } else {
        sum[0] = fmaf(weight * inverse, squared, sum[0]);
        sum[3] = fmaf(fmaxf(-weight, 0), bend, sum[3]);
      }
    }
    for (int i = 0; i < 4; ++i) total[i] += sum[i];
  }
  return make_float4(total[0], total[1], total[2], total[3]);
}

template <class Point, float4 (*combine)(Span<const Point>, Point, float4)>
__global__ void try_points(Span<const Point> points, Span<const Point> places, Span<const float4> questions,
                           Span<float4> partials) {
  if (thread_index() >= partials.size) return;
  const Index sample = thread_index() % places.size;
  const Index first = thread_index() / places.size * measure::textbook_slice;
  const auto slice = points.subspan(first, std::min(Index{measure::textbook_slice}, points.size - first));
  partials[thread_index()] = combine(slice, places[sample], questions[sample]);
}

__global__ void merge_slices(Span<const float4> partials, bool keeps_extremes, double rank,
                             Span<float4> answers) {
  if (thread_index() >= answers.size) return;
  float4 range{beyond, -beyond, 0, 0};
  // The rank comes off in double: near it, the difference is exact as a float even when the count is not.
  double total[4]{-rank, -rank, -rank, -rank};
  for (Index i = thread_index(); i < partials.size; i += answers.size) {
    const float4 partial = partials[i];
    range = {fminf(range.x, partial.x), fmaxf(range.y, partial.y), 0, 0};
    total[0] += partial.x;
    total[1] += partial.y;
    total[2] += partial.z;
    total[3] += partial.w;
  }
  answers[thread_index()] = keeps_extremes ? range : make_float4(total[0], total[1], total[2], total[3]);
}

Index slices_of(Index points) { return ceil_div(points, measure::textbook_slice); }

class Textbook final : public MeasureJob {
 public:
  Textbook(Workspace& gpu, const measure::Description& measure, const Input& shapes)
      : MeasureJob(gpu, measure, shapes, measure::textbook_slice),
        family_(measure.family()),
        partials_(gpu.scratch<float>("answers of slices",
                                     {4 * capacity() * slices_of(measure.point_count(shapes))})),
        answers_(gpu.scratch<float>("answers", {4 * capacity()})) {}

 private:
  Span<const float4> answer(const Evaluation& evaluation, Span<const float> places,
                            Span<const float> questions) override {
    if (dimensions() == 3) return answer_with(evaluation, places.as<float4>(), questions.as<float4>());
    return answer_with(evaluation, places.as<float2>().subspan(0, evaluation.samples),
                       questions.as<float4>());
  }

  template <class Point>
  Span<const float4> answer_with(const Evaluation& evaluation, Span<const Point> places,
                                 Span<const float4> questions) {
    const auto points = points_.span().as<Point>().subspan(evaluation.first_function, evaluation.functions);
    const auto partials = partials_.span().as<float4>().subspan(0, places.size * slices_of(points.size));
    const auto answers = answers_.span().as<float4>().subspan(0, places.size);
    const Launch threads = thread_per(partials.size);
    if (evaluation.combine == Combine::sums) {
      gpu_.launch<try_points<Point, sums<Point>>>(threads, points, places, questions, partials);
    } else if (evaluation.combine == Combine::counts) {
      gpu_.launch<try_points<Point, counts<Point>>>(threads, points, places, questions, partials);
    } else if (family_ == Family::distance) {
      gpu_.launch<try_points<Point, extremes<Family::distance, Point>>>(threads, points, places, questions,
                                                                        partials);
    } else {
      gpu_.launch<try_points<Point, extremes<Family::projection, Point>>>(threads, points, places, questions,
                                                                          partials);
    }
    gpu_.launch<merge_slices>(thread_per(answers.size), partials, evaluation.combine == Combine::extremes,
                              evaluation.rank, answers);
    return answers;
  }

  Family family_;
  Buffer<float> partials_;
  Buffer<float> answers_;
};

}  // namespace

std::vector<Variant> textbook() {
  return measure::variants_of<Textbook>(
      variant, {.name = "textbook", .idea = "a thread for each cell tries every point"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures
