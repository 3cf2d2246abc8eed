// Zeroing a large std::vector takes many times as long as the download that then fills it.
#pragma once

#include <memory>
#include <span>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// Host memory for an array, of which every value is still to be written.
class BlankArray {
 public:
  BlankArray(ElementType type, Shape shape);

  std::byte* bytes() const { return memory_.get(); }

  template <Element T>
  std::span<T> values() const {
    return {reinterpret_cast<T*>(bytes()), array_.as<T>().values().size()};
  }

  /// Nothing may be written after this.
  const AnyArray& filled() const { return array_; }

 private:
  std::shared_ptr<std::byte> memory_;
  AnyArray array_;
};

}  // namespace gpuduel
