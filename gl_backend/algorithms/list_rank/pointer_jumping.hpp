// Wyllie's pointer jumping: each pass of "list_rank/jump.frag" doubles how far every node's pointer reaches.
#pragma once

#include <cstdint>

#include <gpuduel/algorithms/list_rank.hpp>

#include "core/plain_job.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl::list_rank {

struct PointerJumping : PlainJob<ListRank, Workspace> {
  using PlainJob::PlainJob;

  Index nodes = shapes.links.size();
  Texture links = gpu.input(integer_list("links", nodes));
  Texture ranks = gpu.output(integer_list("ranks", nodes));
  Texture roots = gpu.output(integer_list("roots", nodes));
  PingPong pointers = gpu.ping_pong(word_list("pointers", 2 * nodes, rg));
  Program start = gpu.program("list_rank/start.frag");
  Program jump = gpu.program("list_rank/jump.frag");
  Program finish = gpu.program("list_rank/finish.frag");

  void upload(const Input& input) override { links.upload(input.links); }

  void compute() override {
    if (nodes == 0) return;
    start.draw({.into = pointers.front(), .textures = {{"links", links}}, .uniforms = {{"nodes", nodes}}});
    for (Index reach = 1; reach < nodes; reach *= 2) {
      jump.draw({.into = pointers.back(), .textures = {{"pointers", pointers.front()}}});
      pointers.swap();
    }
    finish.draw({.into = {ranks, roots}, .textures = {{"links", links}, {"pointers", pointers.front()}}});
  }

  Output download() override {
    return {.ranks = ranks.download<std::int32_t>(), .roots = roots.download<std::int32_t>()};
  }
};

}  // namespace gpuduel::gl::list_rank
