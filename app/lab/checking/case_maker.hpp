// Makes a test's inputs and expected outputs: by an algorithm's contract, or by the lab's own problem.cpp.
#pragma once

#include "lab/checking/test_case.hpp"

namespace gpuduel::lab {

struct MadeCases {
  std::vector<TestCase> cases;
  /// The sizes that the algorithm or the problem does not take, each with its reason.
  std::map<std::string, std::string> refusals;
};

class CaseMaker {
 public:
  /// `cache` keeps the compiled problem.cpp.
  CaseMaker(const Registry& registry, const Lab& lab, fs::path cache)
      : registry_(registry), lab_(lab), cache_(std::move(cache)) {}

  /// One for each size and seed, in the order of the sizes. Throws InputError for a fault of the lab's, and
  /// DeviceError for the machine's.
  MadeCases try_to_make(const Task& task, const Test& test, const std::vector<std::string>& sizes,
                        const std::vector<std::uint64_t>& seeds);

  /// A refusal is an InputError too.
  std::vector<TestCase> make(const Task& task, const Test& test, const std::vector<std::string>& sizes,
                             const std::vector<std::uint64_t>& seeds);

 private:
  struct Wanted {
    std::string size;
    std::uint64_t seed = 0;
  };

  MadeCases by_algorithm(const Task& task, const Test& test, const std::vector<Wanted>& wanted) const;
  MadeCases by_problem(const Task& task, const Test& test, const std::vector<Wanted>& wanted);
  const fs::path& compiled_problem();

  const Registry& registry_;
  const Lab& lab_;
  fs::path cache_;
  /// Empty until it is needed.
  fs::path compiled_problem_;
};

}  // namespace gpuduel::lab
