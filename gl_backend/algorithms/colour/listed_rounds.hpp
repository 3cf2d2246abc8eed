// Rounds that cost only as much as the nodes that are left, for graphs that need thousands of them.
//
// The order is cut into 32 bands: by the degree's highest bit, or by the random word's top bits. A band never
// waits for a later one, so each is finished in turn. Transform feedback keeps its uncoloured nodes in a
// list.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "algorithms/colour/order.hpp"
#include "primitives/node_list.hpp"
#include "primitives/sparse_rows.hpp"

namespace gpuduel::gl::colour {

class ListedRounds {
 public:
  ListedRounds(Workspace& gpu, const SparseRows& neighbours, const Colouring::Input& options)
      : neighbours_(&neighbours),
        by_degree_(options.order == Colouring::Order::degree),
        order_(with_order(options, {{"rows", neighbours.rows()}})),
        states_(gpu.scratch(word_list("states", neighbours.rows()))),
        progress_(gpu.scratch(word_list("progress", 2 * neighbours.rows(), rg))),
        findings_(gpu.scratch(word_list("findings", 4 * most_findings(), rgba))),
        list_(gpu, "uncoloured", neighbours.rows()),
        unpack_(gpu.program("colour/unpack.frag")),
        choose_band_(NodeList::chooser(gpu, "colour/in_band.vert")),
        choose_uncoloured_(NodeList::chooser(gpu, "colour/still_uncoloured.vert")),
        survey_(gpu.program("colour/survey.frag")),
        decide_(gpu.program({.fragment = "colour/decide.frag", .vertex = "colour/decide.vert"})),
        pack_(gpu.program("colour/pack.frag")) {}

  /// Colours what is left in `states`, which has four to a texel.
  void finish(const Texture& states) {
    unpack_.draw({.into = {states_, progress_}, .textures = {{"states", states}}, .uniforms = order_});
    for (int band = 0; band < bands; ++band) {
      const Index least_degree = by_degree_ ? Index{1} << (bands - 1 - band) : 1;
      if (least_degree > neighbours_->longest()) continue;
      finish_band(band,
                  by_degree_ ? std::min(2 * least_degree, neighbours_->longest()) : neighbours_->longest());
    }
    pack_.draw({.into = states, .textures = {{"states", states_}}, .uniforms = order_});
  }

 private:
  static constexpr int bands = 32;
  /// Shortening the list makes the host wait, so it is not done after every round.
  static constexpr int rounds_per_list = 4;
  /// Of survey.frag, for four neighbours.
  static constexpr Index turns_per_texel = 6;

  /// A longer list is surveyed in batches.
  Index most_findings() const { return std::clamp<Index>(neighbours_->entries(), 1, Index{1} << 19); }

  void finish_band(int band, Index highest_degree) {
    std::vector<Uniform> uniforms = order_;
    uniforms.emplace_back("band", band);
    list_.replace(choose_band_, neighbours_->rows(), neighbours_->textures({{"states", states_}}), uniforms);
    while (list_.size() > 0) {
      for (int round = 0; round < rounds_per_list; ++round) run_round(highest_degree);
      list_.replace(choose_uncoloured_, list_.size(), {{"list", list_.nodes()}, {"states", states_}});
    }
  }

  void run_round(Index highest_degree) {
    // As many shares as texels in a share make both passes short. A long list keeps the GPU busy with fewer.
    const Index texels = highest_degree / 4 + 2;
    const Index shares =
        std::max(std::min(static_cast<Index>(std::sqrt(texels)), most_findings() / list_.size()),
                 ceil_div(texels, max_turns / turns_per_texel));
    const Index largest_batch = most_findings() / shares;

    for (Index first = 0; first < list_.size(); first += largest_batch) {
      const Index batch = std::min(largest_batch, list_.size() - first);
      std::vector<Uniform> uniforms = order_;
      uniforms.insert(uniforms.end(), {{"first_in_list", first},
                                       {"batch", batch},
                                       {"shares", shares},
                                       {"target_size", glm::ivec2(states_.width(), states_.height())}});
      const Index width = std::min<Index>(batch * shares, findings_.width());
      survey_.draw({.into = findings_,
                    .textures = neighbours_->textures(
                        {{"list", list_.nodes()}, {"states", states_}, {"progress", progress_}}),
                    .uniforms = uniforms,
                    .turns = turns_per_texel * ceil_div(texels, shares),
                    .region = Region{.width = static_cast<int>(width),
                                     .height = static_cast<int>(ceil_div(batch * shares, width))}});
      decide_.draw({.into = {states_, progress_},
                    .textures = neighbours_->textures({{"list", list_.nodes()}, {"findings", findings_}}),
                    .uniforms = uniforms,
                    .turns = shares,
                    .points = batch});
    }
  }

  const SparseRows* neighbours_;
  bool by_degree_;
  std::vector<Uniform> order_;
  Texture states_;
  Texture progress_;
  Texture findings_;
  NodeList list_;
  Program unpack_;
  Program choose_band_;
  Program choose_uncoloured_;
  Program survey_;
  Program decide_;
  Program pack_;
};

}  // namespace gpuduel::gl::colour
