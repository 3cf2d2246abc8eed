// One of a user's two shaders, made ready for the driver.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "duel/shader/shader.hpp"
#include "duel/shader/stage_text.hpp"
#include "runtime/glsl_code.hpp"

namespace gpuduel::app::duel {

struct UserStage {
  StageText text;
  /// The lines that go before the user's, from #version on.
  std::vector<std::string> head;
  /// Of the user's lines alone.
  gl::GlslCode code;
  /// What the dialect declares for it. Each stands at its first use.
  std::vector<gl::Declaration> implied;

  /// Of one storage, the variables that it uses, declared or implied.
  std::vector<gl::Declaration> used(std::string_view storage) const;

  [[noreturn]] void fail_unfed(const gl::Token& name, std::string_view kind, std::string_view advice) const;
};

UserStage make_stage(StageText text, std::string_view dialect, int version, const ShaderValues& values,
                     bool is_fragment);

/// As GLSL writes a float or a vector of floats.
std::string glsl_constant(const std::vector<double>& numbers);

}  // namespace gpuduel::app::duel
