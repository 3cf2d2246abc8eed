// What a user's compiled .cu file tells the duel-worker about one of its functions.
#pragma once

namespace gpuduel::duel_kit {

enum class Number { other, boolean, i32, u32, i64, u64, f32, f64, stream };

/// A number, a vector or matrix of numbers, or a pointer to one of those.
struct ParameterType {
  Number number;
  int count;
  bool is_pointer;
};

struct Entry {
  int parameter_count;
  const ParameterType* parameters;
  /// `arguments` points to the value of each parameter. Returns null, or why the launch failed.
  const char* (*launch)(void** arguments, int width, int height, void* stream);
};

/// The file exports one of these as `gpuduel_entry`. Its functions are numbered from 0.
using EntryFinder = const Entry*(int number);

}  // namespace gpuduel::duel_kit
