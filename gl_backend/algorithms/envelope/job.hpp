// What every variant shares. The grid is taken in bands of cells, so that their state needs little memory.
// A variant finds a band's extremes or its level, and the job turns them into the field.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <utility>
#include <vector>

#include <gpuduel/algorithms/envelope.hpp>
#include <gpuduel/gl.hpp>

#include "algorithms/envelope/functions.hpp"
#include "primitives/sample_lists.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::envelope {

/// The transfers, and the extremes of a finished field.
class FieldJob : public Job<Envelope> {
 public:
  FieldJob(Workspace& gpu, const Input& shapes)
      : count_(shapes.functions.rows()),
        side_(shapes.side),
        family_{"FAMILY", static_cast<Index>(family_of(shapes))},
        functions_(gpu.input(function_list(family_of(shapes), count_))),
        xs_(gpu.input({.name = "column centres", .shape = {shapes.grid.width}})),
        ys_(gpu.input({.name = "row centres", .shape = {shapes.grid.height}})),
        field_(gpu.output({.name = "field",
                           .shape = shapes.grid.shape(),
                           .packing = rgba,
                           .as_bits = true,
                           .folded = true})),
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
    fill_field();
    extremes_ = {&least_.run(field_), &greatest_.run(field_)};
  }

  Output download() final {
    const auto word = [](const Texture* extreme) { return extreme->download<std::uint64_t>()[0]; };
    return envelope_output(field_.download<float>(), word(extremes_[0]), word(extremes_[1]), passes_);
  }

 protected:
  virtual void fill_field() = 0;

  /// Covers the rows of the field's texture that hold these cells. `first` is a multiple of four.
  void draw_part_of_field(const Program& program, Index first, Index cells, std::vector<Binding> textures,
                          std::vector<Uniform> uniforms) const {
    Region rows = start_of(field_, ceil_div(first + cells, 4));
    rows.y = static_cast<int>(first / 4 / field_.width());
    rows.height -= rows.y;
    uniforms.insert(uniforms.end(), {{"first_cell", first}, {"sample_count", cells}, {"unscale", unscale_}});
    program.draw(
        {.into = field_, .textures = std::move(textures), .uniforms = std::move(uniforms), .region = rows});
  }

  /// Of functions.
  Index count_;
  Envelope::Side side_;
  Defines::value_type family_;
  Texture functions_;
  Texture xs_;
  Texture ys_;
  Texture field_;
  float unscale_ = 1;
  Index passes_ = 1;

 private:
  TreeReduction least_;
  TreeReduction greatest_;
  std::array<const Texture*, 2> extremes_{};
};

class EnvelopeJob : public FieldJob {
 public:
  EnvelopeJob(Workspace& gpu, const Input& shapes, Index longest_band = most_samples)
      : FieldJob(gpu, shapes),
        rank_(rank_of(shapes)),
        band_size_(round_up(std::min(element_count(shapes.grid.shape()), longest_band), 8)),
        places_(gpu.scratch(place_list(band_size_))),
        brackets_(gpu.ping_pong(quad_list("brackets", band_size_))),
        place_(gpu.program("envelope/places.frag")),
        show_(gpu.program("envelope/field.frag", {family_})),
        unsettled_(gpu.program("envelope/unsettled.frag", {{"FAMILY", 0}})) {}

 protected:
  void fill_field() final {
    passes_ = 1;
    for (Index first = 0; first < field_.size(); first += band_size_) {
      samples_ = std::min(band_size_, field_.size() - first);
      place_.draw(on_band({.into = places_,
                           .textures = {{"xs", xs_}, {"ys", ys_}},
                           .uniforms = {{"width", xs_.size()}, {"first_cell", first}}}));
      if (is_level()) passes_ = std::max(passes_, find_level());
      show(first, is_level() ? Found{.values = brackets_.front()} : find_extremes());
    }
  }

  /// A texture with each cell's least and greatest value, the latter times this sign.
  struct Found {
    std::reference_wrapper<const Texture> values;
    float sign_of_greatest = 1;
  };

  virtual Found find_extremes() = 0;

  /// Settles the band's brackets, and returns the number of passes.
  virtual Index find_level() = 0;

  bool is_level() const { return side_ == Envelope::Side::level; }

  /// The same pass, with a fragment for each cell of the band.
  Pass on_band(Pass pass) const {
    pass.uniforms.emplace_back("sample_count", samples_);
    pass.region = start_of(places_, samples_);
    return pass;
  }

  /// An occlusion query: whether any cell of the band needs another pass.
  bool any_unsettled() {
    return unsettled_.count(on_band({.into = brackets_.back(),
                                     .textures = {{"brackets", brackets_.front()}},
                                     .uniforms = {{"is_first", false}},
                                     .writes_colour = false})) > 0;
  }

  Index rank_;
  Index band_size_;
  /// The cells in the present band.
  Index samples_ = 0;
  Texture places_;
  PingPong brackets_;

 private:
  void show(Index first, const Found& found) const {
    draw_part_of_field(show_, first, samples_, {{"found", found.values}},
                       {{"sign_of_greatest", found.sign_of_greatest}, {"side", side_}});
  }

  Program place_;
  Program show_;
  Program unsettled_;
};

}  // namespace gpuduel::gl::envelope
