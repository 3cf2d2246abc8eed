// A Shard as the command line spells it.
#pragma once

#include <string>
#include <string_view>

#include <gpuduel/error.hpp>
#include <gpuduel/results.hpp>

#include "formats/text/ascii.hpp"

namespace gpuduel {

inline constexpr int most_shards = 100'000;

/// From text such as "2/4". Throws InputError.
inline Shard parse_shard(std::string_view text) {
  const Index number = formats::parse_count(formats::take_until(text, '/')).value_or(0);
  const Index count = formats::parse_count(text).value_or(0);
  if (number < 1 || number > count || count > most_shards)
    throw InputError("it must be I/N, such as 2/4, with I from 1 to N and N at most " +
                     std::to_string(most_shards));
  return {static_cast<int>(number), static_cast<int>(count)};
}

inline std::string to_text(const Shard& shard) {
  return std::to_string(shard.number) + "/" + std::to_string(shard.count);
}

}  // namespace gpuduel
