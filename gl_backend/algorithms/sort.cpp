#include <gpuduel/algorithms/sort.hpp>
#include <gpuduel/gl.hpp>

#include <optional>

#include "numerics/places.hpp"
#include "primitives/cells.hpp"
#include "primitives/pyramid_scan.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl {
namespace {

TextureSpec words(const char* name, Index count, Packing packing = {}) {
  return {.name = name, .type = ElementType::u32, .shape = {count}, .packing = packing};
}

/// Keys, and their indices if those are wanted.
class KeyList {
 public:
  KeyList(Workspace& gpu, const Sort::Input& shapes, Packing packing, Role role)
      : keys_(
            allocate(gpu, role,
                     list_like(role == Role::output ? "sorted keys" : "spare keys", shapes.keys, packing))) {
    if (shapes.indices)
      indices_ = allocate(gpu, role,
                          words(role == Role::output ? "indices" : "spare indices", keys_.size(), packing));
  }

  const Texture& keys() const { return keys_; }
  bool has_indices() const { return indices_.has_value(); }

  /// A sampler needs some texture even when it is not read.
  const Texture& indices_or_keys() const { return indices_ ? *indices_ : keys_; }

  Targets targets() const { return indices_ ? Targets{keys_, *indices_} : Targets(keys_); }

  Sort::Output download() const {
    return {.keys = keys_.download(),
            .indices = indices_ ? std::optional(indices_->download<std::uint32_t>()) : std::nullopt};
  }

 private:
  static Texture allocate(Workspace& gpu, Role role, const TextureSpec& spec) {
    return role == Role::output ? gpu.output(spec) : gpu.scratch(spec);
  }

  Texture keys_;
  std::optional<Texture> indices_;
};

class SortJob : public Job<Sort> {
 public:
  SortJob(Workspace& gpu, const Input& shapes, Packing packing = {})
      : unsorted_(gpu.input(list_like("keys", shapes.keys, packing))),
        sorted_(gpu, shapes, packing, Role::output) {}

  void upload(const Input& input) final { unsorted_.upload(input.keys); }
  Output download() final { return sorted_.download(); }

 protected:
  Index count() const { return unsorted_.size(); }
  const Texture& unsorted() const { return unsorted_; }
  const KeyList& sorted() const { return sorted_; }

 private:
  Texture unsorted_;
  KeyList sorted_;
};

class BitonicJob final : public SortJob {
 public:
  BitonicJob(Workspace& gpu, const Input& shapes)
      : SortJob(gpu, shapes),
        places_(
            gpu.ping_pong({.name = "places", .type = ElementType::u64, .shape = {count()}, .packing = rg})),
        find_places_(gpu.program("sort/places.frag", {type_define(shapes.keys.type())})),
        step_(gpu.program("sort/bitonic.frag")),
        gather_(gpu.program("sort/gather.frag")) {}

  void compute() override {
    find_places_.draw({.into = places_.front(), .textures = {{"keys", unsorted()}}});
    for (const Index flipped_bits : bitonic_steps(count())) {
      step_.draw({.into = places_.back(),
                  .textures = {{"places", places_.front()}},
                  .uniforms = {{"count", count()}, {"flipped_bits", flipped_bits}}});
      places_.swap();
    }
    gather_.draw({.into = sorted().targets(),
                  .textures = {{"places", places_.front()}, {"keys", unsorted()}},
                  .uniforms = {{"count", count()}}});
  }

 private:
  PingPong places_;
  Program find_places_;
  Program step_;
  Program gather_;
};

class SplitJob final : public SortJob {
 public:
  SplitJob(Workspace& gpu, const Input& shapes)
      : SortJob(gpu, shapes),
        spare_(gpu, shapes, {}, Role::scratch),
        flags_(gpu.scratch(words("flags", count(), rgba))),
        zeros_(gpu.scratch(words("zeros", count(), rgba))),
        scan_(gpu, count()),
        flag_zeros_(gpu.program("sort/flag_zeros.frag", {type_define(shapes.keys.type())})),
        split_(gpu.program({.fragment = "sort/land.frag", .vertex = "sort/split.vert"})) {}

  void compute() override {
    for (int bit = 0; bit < 32; ++bit) {
      const KeyList& from = bit % 2 == 0 ? sorted() : spare_;
      const KeyList& to = bit % 2 == 0 ? spare_ : sorted();
      const Texture& keys = bit == 0 ? unsorted() : from.keys();
      flag_zeros_.draw({.into = flags_, .textures = {{"keys", keys}}, .uniforms = {{"bit", bit}}});
      scan_.run(flags_, zeros_);
      split_.draw({.into = to.targets(),
                   .textures = {{"keys", keys},
                                {"indices", from.indices_or_keys()},
                                {"flags", flags_},
                                {"zeros", zeros_}},
                   .uniforms = {{"count", count()}, {"has_indices", bit > 0 && from.has_indices()}},
                   .points = count()});
    }
  }

 private:
  KeyList spare_;
  Texture flags_;
  Texture zeros_;
  PyramidScan scan_;
  Program flag_zeros_;
  Program split_;
};

class MergeJob final : public SortJob {
 public:
  MergeJob(Workspace& gpu, const Input& shapes)
      : SortJob(gpu, shapes, in_cells),
        spare_(gpu, shapes, in_cells, Role::scratch),
        sort_cells_(gpu.program("sort/sort_cell.frag", defines_for(shapes))),
        merge_(gpu.program("sort/merge.frag", defines_for(shapes))) {}

  void compute() override {
    if (count() == 0) return;
    // Start on the side from which the last merge lands in the output.
    const KeyList* from = &sorted();
    const KeyList* to = &spare_;
    for (Index run = cell_size; run < count(); run *= 2) std::swap(from, to);

    sort_cells_.draw({.into = from->targets(),
                      .textures = {{"keys", unsorted()}},
                      .uniforms = {{"count", count()}},
                      .turns = 10 * cell_size});
    for (Index run = cell_size; run < count(); run *= 2) {
      merge_.draw({.into = to->targets(),
                   .textures = {{"keys", from->keys()}, {"indices", from->indices_or_keys()}},
                   .uniforms = {{"count", count()}, {"run", run}},
                   .turns = 32 + cell_size});
      std::swap(from, to);
    }
  }

 private:
  static Defines defines_for(const Input& shapes) {
    return {type_define(shapes.keys.type()), {"INDICES", shapes.indices ? 1 : 0}};
  }

  KeyList spare_;
  Program sort_cells_;
  Program merge_;
};

}  // namespace

void add_sort(Registry& registry) {
  const std::string schedule = "gl_backend/algorithms/sort.cpp";
  registry.add(variant.job<BitonicJob>(
      {"textbook", "the bitonic network, a pass a step", {"shaders/sort/bitonic.frag", schedule}}));
  registry.add(
      variant.job<SplitJob>({"split",
                             "radix sort by prefix counting, a bit at a time, scattered as points",
                             {"shaders/sort/split.vert", "shaders/sort/flag_zeros.frag", schedule}}));
  registry.add(variant.job<MergeJob>({"tuned",
                                      "merge sort, sixteen keys a fragment along the merge path",
                                      {"shaders/sort/merge.frag", "shaders/sort/sort_cell.frag", schedule}}));
}

}  // namespace gpuduel::gl
