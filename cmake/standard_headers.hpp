// The standard headers that nearly every file reads. clang-tidy and the sanitizers' build precompile them.
// The ordinary build does not, so it still finds a missing include.
#include <algorithm>
#include <any>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>
