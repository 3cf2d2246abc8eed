// Where an array's 32-bit words lie in a texture.
#pragma once

#include <algorithm>
#include <exception>

#include <gpuduel/gl/texture.hpp>

namespace gpuduel::gl {

/// For the present fold. A wider one may hold it.
struct ListTooLong : std::exception {};

class Layout {
 public:
  /// Throws ListTooLong or Unsupported if a side would pass `max_side`.
  Layout(const TextureSpec& spec, int fold, int max_side);

  int width() const { return width_; }
  int height() const { return height_; }
  int planes() const { return packing_.planes; }
  int channels() const { return packing_.channels; }
  Index row_words() const { return Index{width_} * packing_.channels; }
  Index bytes() const { return 4 * row_words() * height_ * planes(); }

  /// Calls `run(array_word, row_word, count)` for each stretch of the array in one row of one plane.
  template <class Run>
  void for_each_run(int plane, int row, const Run& run) const {
    const auto clipped = [&](Index array_word, Index row_word, Index count) {
      if (array_word < words_) run(array_word, row_word, std::min(count, words_ - array_word));
    };
    if (grid_row_words_ != 0) {
      clipped((Index{row} * planes() + plane) * grid_row_words_, 0, grid_row_words_);
    } else if (planes() == 1) {
      clipped(row * row_words(), 0, row_words());
    } else {
      for (Index x = 0; x < width_; ++x) {
        clipped(((Index{row} * width_ + x) * planes() + plane) * channels(), x * channels(), channels());
      }
    }
  }

 private:
  Packing packing_;
  Index words_;
  /// 0 for a folded list.
  Index grid_row_words_ = 0;
  int width_;
  int height_;
};

}  // namespace gpuduel::gl
