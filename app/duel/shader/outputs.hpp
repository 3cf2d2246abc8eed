// What a user's fragment shader writes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "duel/shader/stage.hpp"

namespace gpuduel::app::duel {

/// Puts the user's `main` or `mainImage` inside one that gives every channel of every target a value: OpenGL
/// leaves undefined what a shader does not write. Returns the outputs' names, by target.
std::vector<std::string> wrap_main(UserStage& fragment, std::string_view dialect);

}  // namespace gpuduel::app::duel
