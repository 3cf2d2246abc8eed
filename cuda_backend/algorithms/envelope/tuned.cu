// A thread takes four cells, which share each load of a function. Most grids are culled instead.
#include <memory>

#include "algorithms/envelope/culled.cuh"
#include "algorithms/envelope/job.cuh"
#include "primitives/envelope_engine.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope {
namespace {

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

class Tuned final : public EnvelopeJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : EnvelopeJob(gpu, shapes),
        count_(shapes.functions.rows()),
        engine_(gpu, family_, count_, band_size_) {}

 private:
  Span<const float4> evaluate(Combine combine, Index rank) {
    return engine_.run({.combine = combine, .samples = samples_, .functions = count_, .rank = rank},
                       {functions_, places_, brackets_});
  }

  Span<const float4> find_extremes() override { return evaluate(Combine::extremes, 0); }

  void narrow_brackets() override {
    gpu_.launch<narrow>(thread_per(samples_), evaluate(Combine::bracket, rank_), brackets(), any_unsettled_);
  }

  Index count_;
  EnvelopeEngine engine_;
};

/// Several times as many as run at once. A large grid in one launch could trip a desktop's watchdog.
constexpr Index tiles_per_multiprocessor = 256;

/// The tree takes seven launches or more. `Tuned`'s further kernels cost about as much as 128 functions.
bool repays_sorting(const Envelope::Input& shapes) {
  return (shapes.functions.rows() + 128) * element_count(shapes.grid.shape()) >= Index{1} << 26;
}

}  // namespace

Variant tuned() {
  return variant.prepared_by<Envelope>(
      {.name = "tuned", .idea = "tiles cull the functions; else 4 cells a thread share each load"},
      [](Workspace& gpu, const Envelope::Input& shapes) -> std::unique_ptr<AnyJob> {
        if (repays_culling(shapes) && (shapes.side == Side::level || repays_sorting(shapes)))
          return culled_job(gpu, shapes, tiles_per_multiprocessor * gpu.multiprocessors());
        return std::make_unique<Tuned>(gpu, shapes);
      });
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope
