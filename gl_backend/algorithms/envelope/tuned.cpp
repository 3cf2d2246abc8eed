// A fragment takes eight cells, which share each fetch of a function. The main pass is
// "envelope/sweep.frag", which the envelope engine draws. Most grids are culled instead, and a level of a few
// functions is counted.
#include <algorithm>
#include <memory>

#include "algorithms/envelope/counted_level.hpp"
#include "algorithms/envelope/culled.hpp"
#include "algorithms/envelope/job.hpp"
#include "primitives/envelope_engine.hpp"

namespace gpuduel::gl::envelope {
namespace {

class Tuned final : public EnvelopeJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : EnvelopeJob(gpu, shapes,
                    samples_at_once(most_samples, shapes.functions.rows(), in_groups.longest_slice)),
        combine_(is_level() ? Combine::bracket : Combine::extremes),
        engine_(gpu, family_of(shapes), {combine_}, count_, band_size_),
        narrow_(gpu.program("envelope/narrow.frag", {{"FAMILY", 0}})) {}

 private:
  const Texture& evaluate() {
    return engine_.run({.combine = combine_, .samples = samples_, .functions = count_, .rank = rank_},
                       functions_, places_, brackets_.front());
  }

  Found find_extremes() override { return {.values = evaluate()}; }

  Index find_level() override {
    narrow(places_, true);  // Any texture will do for the answers, which it does not read yet.
    Index passes = 0;
    do {
      narrow(evaluate(), false);
      ++passes;
    } while (any_unsettled());
    return passes;
  }

  void narrow(const Texture& answers, bool is_first) {
    narrow_.draw(on_band({.into = brackets_.back(),
                          .textures = {{"brackets", brackets_.front()}, {"answers", answers}},
                          .uniforms = {{"is_first", is_first}}}));
    brackets_.swap();
  }

  Combine combine_;
  EnvelopeEngine engine_;
  Program narrow_;
};

}  // namespace

Variant tuned() {
  return variant.prepared_by<Envelope>(
      {.name = "tuned",
       .idea = "tiles cull the functions into bit masks; else 8 cells a fragment share each fetch"},
      [](Workspace& gpu, const Envelope::Input& shapes) -> std::unique_ptr<AnyJob> {
        if (shapes.side == Envelope::Side::level && shapes.functions.rows() <= CountedLevel::most_functions)
          return std::make_unique<CountedLevel>(gpu, shapes);
        const bool fits_a_texture = std::max(shapes.grid.width, shapes.grid.height) <= gpu.max_side();
        if (repays_culling(shapes) && fits_a_texture) return culled_job(gpu, shapes);
        return std::make_unique<Tuned>(gpu, shapes);
      });
}

}  // namespace gpuduel::gl::envelope
