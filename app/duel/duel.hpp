// A duel with its files read: fields that hold values, and passes that draw into them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "duel/description.hpp"
#include "duel/kernel_signature.hpp"

namespace gpuduel::app::duel {

using NoteHandler = std::function<void(const std::string&)>;

/// The values of every field, each H × W × C.
using State = std::vector<Array<float>>;

struct Field {
  std::string name;
  Size size;
  Format format;
  gl::Filter filter = gl::Filter::nearest;
  gl::Wrap wrap = gl::Wrap::clamp;
  /// Shaders sample it as a `sampler2DRect`, so its coordinates count texels.
  bool is_rectangle = false;
  Tolerance tolerance;
  /// Already rounded to the format.
  Array<float> start;
  std::optional<Array<float>> saved_truth;

  Shape shape() const { return {size.height, size.width, format.channels}; }
};

/// Fields go by their place in Duel::fields.
struct Pass {
  Shader shader;
  std::optional<KernelSignature> kernel;
  /// Every field, by its own name and by that of any sampler that it feeds.
  std::map<std::string, int> inputs;
  std::vector<int> targets;
  Index repeat = 1;
  bool only_in_step_0 = false;
};

/// One draw or launch. Each count starts at 0.
struct Moment {
  Index step = 0;
  int pass = 0;
  Index repetition = 0;
};

struct Duel {
  std::string name;
  std::vector<Field> fields;
  std::vector<Pass> passes;
  Index steps = 1;
  bool kernel_is_truth = false;
  /// The fields that are compared, with the last pass's first.
  std::vector<int> results;
  /// All that was read, so that no output may replace one.
  std::vector<std::string> files;

  bool has_kernels() const { return passes.front().kernel.has_value(); }
  bool has_saved_truth() const { return fields[results.front()].saved_truth.has_value(); }
  Size size_of(const Pass& pass) const { return fields[pass.targets.front()].size; }
  State start() const;

  std::vector<Moment> moments_of(Index step) const;
  /// How often `field` is written in the first `step_count` steps.
  Index writes_to(int field, Index step_count) const;
};

/// Reads the shaders, the kernels' parameters and the arrays. Throws InputError.
Duel load(const Description& description, const NoteHandler& on_note);

/// `size` is for a field that has neither a file nor a size of its own.
Field load_field(const FieldDescription& description, Size size, const NoteHandler& on_note);

}  // namespace gpuduel::app::duel
