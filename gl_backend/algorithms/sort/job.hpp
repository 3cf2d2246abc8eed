// The input and the outputs, which all variants have alike.
#pragma once

#include <optional>

#include <gpuduel/algorithms/sort.hpp>

#include "primitives/values.hpp"

namespace gpuduel::gl::sort {

/// Keys, and their indices if those are wanted.
class KeyList {
 public:
  KeyList(Workspace& gpu, const Sort::Input& shapes, Packing packing, Role role)
      : keys_(
            allocate(gpu, role,
                     list_like(role == Role::output ? "sorted keys" : "spare keys", shapes.keys, packing))) {
    if (shapes.indices)
      indices_ = allocate(
          gpu, role, word_list(role == Role::output ? "indices" : "spare indices", keys_.size(), packing));
  }

  const Texture& keys() const { return keys_; }
  /// Null if they are not wanted.
  const Texture* indices() const { return indices_ ? &*indices_ : nullptr; }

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

}  // namespace gpuduel::gl::sort
