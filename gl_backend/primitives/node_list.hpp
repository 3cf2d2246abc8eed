// A list of nodes that transform feedback fills: GL's nearest thing to a queue.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "primitives/values.hpp"

namespace gpuduel::gl {

class NodeList {
 public:
  NodeList(Workspace& gpu, std::string name, Index capacity)
      : nodes_(gpu.ping_pong(
            {.name = std::move(name), .type = ElementType::u32, .shape = {capacity}, .captures = true})) {}

  /// The vertex shader writes a node, or -1, to `out int chosen`.
  static Program chooser(Workspace& gpu, const char* vertex_shader) {
    return gpu.program({.vertex = vertex_shader, .geometry = "sparse/keep.geom", .captured = "kept"});
  }

  /// Lists what this many points choose. They may read the old list.
  void replace(const Program& chooser, Index points, std::vector<Binding> textures,
               std::vector<Uniform> uniforms = {}) {
    size_ = chooser.capture({.into = nodes_.back(),
                             .textures = std::move(textures),
                             .uniforms = std::move(uniforms),
                             .points = points});
    nodes_.swap();
  }

  const Texture& nodes() { return nodes_.front(); }
  Index size() const { return size_; }

 private:
  PingPong nodes_;
  Index size_ = 0;
};

}  // namespace gpuduel::gl
