// Each dialect becomes desktop GLSL, where every float has 32 bits whatever precision the text asks for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "duel/shader/stage_text.hpp"

namespace gpuduel::app::duel {

/// `wanted` if it is not empty. Throws InputError if there is no such dialect.
std::string dialect_of(const StageText& fragment, const std::string& wanted);

/// 120, or from 150 up.
int desktop_version(const StageText& text, std::string_view dialect);

/// Takes out or renames what desktop GLSL does not have. Returns the lines that must go before the text, from
/// #version on.
std::vector<std::string> translate(StageText& text, std::string_view dialect, int version);

struct DialectVariable {
  std::string_view storage;
  std::string_view type;
  std::string_view name;
  int length = 0;
};

/// Those that a shader may use without declaring them.
std::vector<DialectVariable> variables_of(std::string_view dialect, bool is_fragment);

}  // namespace gpuduel::app::duel
