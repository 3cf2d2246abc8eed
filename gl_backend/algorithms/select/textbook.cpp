// QuickSelect without moving anything. In each round the host has a pivot drawn from the candidates, has
// those up to it counted by "select/count.frag" and an occlusion query, and keeps the side that holds the
// answer.
#include "algorithms/select/job.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::select {
namespace {

class QuickSelectJob final : public SelectJob {
 public:
  QuickSelectJob(Workspace& gpu, const Input& shapes)
      : SelectJob(gpu, shapes, {}),
        count_target_(gpu.scratch(list_like("a fragment for each value", shapes.values))),
        lots_(gpu.scratch(word_list("lots", shapes.values.size(), rgba))),
        least_lot_(gpu, ElementType::u32, lots_.size(), Reduce::Op::argmin),
        draw_lots_(gpu.program("select/lots.frag", {type_define(shapes.values.type())})),
        count_(gpu.program("select/count.frag", {type_define(shapes.values.type())})) {}

 private:
  Scalar select(Index k) const override {
    return quick_select(k, {.draw = [this](Places places, std::uint32_t seed) { return draw(places, seed); },
                            .count = [this](Places places) { return count(places); }});
  }

  Pass two_sided(const Texture& into, Places places) const {
    return {.into = into,
            .textures = {{"values", values()}},
            .uniforms = {{"count", values().size()},
                         {"first_place", halves_of(places.first)},
                         {"last_place", halves_of(places.last)}}};
  }

  Pivot draw(Places places, std::uint32_t seed) const {
    Pass pass = two_sided(lots_, places);
    pass.uniforms.emplace_back("seed", seed);
    draw_lots_.draw(pass);
    least_lot_.run(lots_);
    const auto position = std::get<Index>(least_lot_.download());
    return {.value = value_at(position), .position = position};
  }

  Index count(Places places) const {
    Pass pass = two_sided(count_target_, places);
    pass.writes_colour = false;
    return count_.count(pass);
  }

  Texture count_target_;
  Texture lots_;
  TreeReduction least_lot_;
  Program draw_lots_;
  Program count_;
};

}  // namespace

Variant textbook() {
  return variant.job<QuickSelectJob>(
      {"textbook", "randomised QuickSelect by two-sided tests and occlusion queries"});
}

}  // namespace gpuduel::gl::select
