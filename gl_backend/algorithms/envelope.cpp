#include <gpuduel/algorithms/envelope.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>

#include "algorithms/envelope/functions.hpp"
#include "primitives/envelope_engine.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl {
namespace {

/// Takes the grid in bands of cells, so that the state of the cells needs little memory.
class EnvelopeJob : public Job<Envelope> {
 public:
  EnvelopeJob(Workspace& gpu, const Input& shapes, const EvaluationMethod& method)
      : count_(shapes.functions.rows()),
        rank_(rank_of(shapes)),
        band_size_(method.capacity(element_count(shapes.grid.shape()), count_)),
        side_(shapes.side),
        family_{"FAMILY", static_cast<Index>(family_of(shapes))},
        functions_(gpu.input(function_list(family_of(shapes), count_))),
        places_(gpu.scratch(place_list(band_size_))),
        brackets_(gpu.ping_pong(quad_list("brackets", band_size_))),
        xs_(gpu.input({.name = "column centres", .shape = {shapes.grid.width}})),
        ys_(gpu.input({.name = "row centres", .shape = {shapes.grid.height}})),
        field_(gpu.output({.name = "field",
                           .shape = shapes.grid.shape(),
                           .packing = rgba,
                           .as_bits = true,
                           .folded = true})),
        place_(gpu.program("envelope/places.frag")),
        show_(gpu.program("envelope/field.frag", {family_})),
        least_(gpu, ElementType::f32, field_.size(), Reduce::Op::argmin),
        greatest_(gpu, ElementType::f32, field_.size(), Reduce::Op::argmax) {}

  void upload(const Input& input) final {
    const PlacedFunctions placed(input);
    functions_.upload(placed.functions);
    xs_.upload(placed.xs);
    ys_.upload(placed.ys);
    unscale_ = placed.unscale;
  }

  void compute() final {
    passes_ = 1;
    for (Index first = 0; first < field_.size(); first += band_size_) {
      samples_ = std::min(band_size_, field_.size() - first);
      place_.draw(on_band({.into = places_,
                           .textures = {{"xs", xs_}, {"ys", ys_}},
                           .uniforms = {{"width", xs_.size()}, {"first_cell", first}}}));
      if (is_level()) passes_ = std::max(passes_, find_level());
      show(first, is_level() ? Found{.values = brackets_.front()} : find_extremes());
    }
    winners_ = {&least_.run(field_), &greatest_.run(field_)};
  }

  Output download() final {
    const auto word = [](const Texture* winner) { return winner->download<std::uint64_t>()[0]; };
    return envelope_output(field_.download<float>(), word(winners_[0]), word(winners_[1]), passes_);
  }

 protected:
  struct Found {
    std::reference_wrapper<const Texture> values;
    float sign_of_greatest = 1;
  };

  virtual Found find_extremes() = 0;

  /// Settles the band's brackets, and returns the number of passes.
  virtual Index find_level() = 0;

  bool is_level() const { return side_ == Envelope::Side::level; }

  Pass on_band(Pass pass) const {
    pass.uniforms.emplace_back("sample_count", samples_);
    pass.region = start_of(places_, samples_);
    return pass;
  }

  Index count_;
  Index rank_;
  Index band_size_;
  Index samples_ = 0;
  Envelope::Side side_;
  Defines::value_type family_;
  Texture functions_;
  Texture places_;
  PingPong brackets_;

 private:
  void show(Index first, const Found& found) const {
    Region rows = start_of(field_, ceil_div(first + samples_, 4));
    rows.y = static_cast<int>(first / 4 / field_.width());
    rows.height -= rows.y;
    show_.draw({.into = field_,
                .textures = {{"found", found.values}},
                .uniforms = {{"sign_of_greatest", found.sign_of_greatest},
                             {"side", side_},
                             {"first_cell", first},
                             {"sample_count", samples_},
                             {"unscale", unscale_}},
                .region = rows});
  }

  Texture xs_;
  Texture ys_;
  Texture field_;
  Program place_;
  Program show_;
  TreeReduction least_;
  TreeReduction greatest_;
  std::array<const Texture*, 2> winners_{};
  float unscale_ = 1;
  Index passes_ = 1;
};

/// Fragments loop over the functions.
template <const EvaluationMethod& method>
class ByLoops final : public EnvelopeJob {
 public:
  ByLoops(Workspace& gpu, const Input& shapes)
      : EnvelopeJob(gpu, shapes, method),
        combine_(is_level() ? Combine::bracket : Combine::extremes),
        engine_(gpu, method, family_of(shapes), {combine_}, count_, band_size_),
        narrow_(gpu.program("envelope/narrow.frag", {{"FAMILY", 0}})),
        unsettled_(gpu.program("envelope/unsettled.frag", {{"FAMILY", 0}})) {}

 private:
  const Texture& sweep() {
    return engine_.run({.combine = combine_, .samples = samples_, .functions = count_, .rank = rank_},
                       functions_, places_, brackets_.front());
  }

  Found find_extremes() override { return {.values = sweep()}; }

  Index find_level() override {
    narrow(places_, true);  // Any texture will do for the answers, which it does not read yet.
    Index passes = 0;
    do {
      narrow(sweep(), false);
      ++passes;
    } while (unsettled_.count(on_band({.into = brackets_.back(),
                                       .textures = {{"brackets", brackets_.front()}},
                                       .uniforms = {{"is_first", false}},
                                       .writes_colour = false})) > 0);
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
  Program unsettled_;
};

/// As in shaders/envelope/surface.frag.
enum class Keep { both_sides, between, above, up_to_pivot };

/// One instance for each function. `pick` is the test by which a level finds its next pivot.
template <Keep pick>
class BySurfaces final : public EnvelopeJob {
 public:
  BySurfaces(Workspace& gpu, const Input& shapes)
      : EnvelopeJob(gpu, shapes, sample_by_sample),
        pivots_(gpu.scratch(
            {.name = is_level() ? "pivots" : "extremes", .shape = {2 * band_size_}, .packing = rg})),
        counts_(gpu.scratch({.name = "counts", .shape = {band_size_}})),
        pick_(surfaces(gpu, is_level() ? pick : Keep::both_sides)),
        count_up_(surfaces(gpu, Keep::up_to_pivot)),
        move_end_(gpu.program("envelope/move_end.frag", {{"FAMILY", 0}})) {
    // A count that sticks at 2^24 still compares rightly with any rank up to there.
    if (is_level() && rank_ > Index{1} << 24)
      throw Unsupported("float blending cannot count to a --k past 2^24");
  }

 private:
  static constexpr bool is_peeling = pick == Keep::above;

  Program surfaces(Workspace& gpu, Keep keep) const {
    return gpu.program("envelope/surface.frag", {family_, {"KEEP", static_cast<Index>(keep)}});
  }

  Pass all_surfaces(Pass pass) const {
    pass.textures.insert(pass.textures.end(), {{"functions", functions_}, {"places", places_}});
    pass.instances = count_;
    return on_band(std::move(pass));
  }

  Found find_extremes() override {
    pivots_.fill(beyond);
    pick_.draw(all_surfaces({.into = pivots_, .blend = Blend::min}));
    return {.values = pivots_, .sign_of_greatest = -1};
  }

  Index find_level() override {
    for (Index passes = 0;; ++passes) {
      pivots_.fill(beyond);
      const Index candidates = pick_.count(all_surfaces({.into = pivots_,
                                                         .textures = {{"brackets", brackets_.front()}},
                                                         .uniforms = {{"is_first", passes == 0}},
                                                         .blend = is_peeling ? Blend::min : Blend::replace}));
      if (candidates == 0) return passes;
      counts_.clear();
      count_up_.draw(all_surfaces({.into = counts_, .textures = {{"pivots", pivots_}}, .blend = Blend::add}));
      move_end_.draw(
          on_band({.into = brackets_.back(),
                   .textures = {{"brackets", brackets_.front()}, {"pivots", pivots_}, {"counts", counts_}},
                   .uniforms = {{"is_first", passes == 0}, {"rank", rank_}, {"is_peeling", is_peeling}}}));
      brackets_.swap();
    }
  }

  Texture pivots_;
  Texture counts_;
  Program pick_;
  Program count_up_;
  Program move_end_;
};

}  // namespace

void add_envelope(Registry& registry) {
  const std::string schedule = "gl_backend/algorithms/envelope.cpp";
  const std::vector<std::string> sweeps{"shaders/envelope/sweep.frag", "shaders/envelope/combine.glsl",
                                        "shaders/envelope/narrow.frag",
                                        "gl_backend/primitives/envelope_engine.cpp", schedule};
  const std::vector<std::string> surfaces{"shaders/envelope/surface.frag", "shaders/envelope/move_end.frag",
                                          schedule};
  registry.add(variant.job<ByLoops<sample_by_sample>>(
      {"textbook", "a fragment for each cell tries every function", sweeps}));
  registry.add(variant.job<BySurfaces<Keep::between>>(
      {"blending", "a surface for each function; min blending, and two-sided tests for a level", surfaces}));
  registry.add(variant.job<BySurfaces<Keep::above>>(
      {"peeling", "as blending, but one-sided tests peel a level off in k passes", surfaces}));
  registry.add(variant.job<ByLoops<in_groups>>({"tuned", "8 cells a fragment share each fetch", sweeps}));
}

}  // namespace gpuduel::gl
