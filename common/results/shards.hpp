// Putting the results of `compare --shard` together again.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Results, and what to call them.
struct NamedResults {
  std::string name;
  Results results;
};

/// Makes one of the shards of each run, in the place of the first. Shards from different models of device
/// stay apart, as their times do not belong in one series. Throws InputError if a shard is there twice.
std::vector<NamedResults> merge_shards(std::vector<NamedResults> files);

/// Such as "Shard 2/4 is missing or unfinished." Empty for the results of a whole run.
std::string sentences_on_what_is_lacking(const Results& results);

}  // namespace gpuduel
