#include <iterator>
#include <sstream>

#include "simulator/findings.hpp"

namespace gpuduel::simulator {

// The lists come from instrumentation/flags.cmake.
std::vector<std::string> instrumentation_flags(Compiler compiler, Watching what) {
  const bool is_gcc = compiler == Compiler::gcc;
  std::stringstream words;
  words << (is_gcc ? GPUDUEL_INSTRUMENT_GNU : GPUDUEL_INSTRUMENT_Clang) << ' ';
  if (what.counts) words << (is_gcc ? GPUDUEL_COUNT_GNU : GPUDUEL_COUNT_Clang);
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace gpuduel::simulator
