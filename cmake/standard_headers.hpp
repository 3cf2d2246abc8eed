// The standard headers that nearly every file reads, to be precompiled.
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
