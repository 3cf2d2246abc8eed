// A Catch2 matcher that checks an output against the CPU reference, wherever that output came from.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

namespace gpuduel::testing {
namespace detail {

#if GPUDUEL_CATCH_VERSION >= 3
using Catch::Matchers::MatcherBase;
#else
using Catch::MatcherBase;
#endif

template <class A>
class ReferenceMatcher final : public MatcherBase<typename A::Output> {
 public:
  ReferenceMatcher(typename A::Input input, std::optional<Rule> declared)
      : input_(std::move(input)), declared_(declared) {}

  bool match(const typename A::Output& output) const override {
    verdict_ = check<A>(input_, output, declared_);
    // Older releases of Catch2 keep the description, and would show an earlier output's verdict.
    if constexpr (requires { this->m_cachedToString; }) this->m_cachedToString.clear();
    return verdict_.ok();
  }

  std::string describe() const override {
    return "matches the reference of " + std::string(A::name) + " (" + verdict_.describe() + ")";
  }

 private:
  typename A::Input input_;
  std::optional<Rule> declared_;
  mutable Verdict verdict_;
};

}  // namespace detail

/// `CHECK_THAT(output, matches_reference<Heat>(input))` applies the algorithm's equality rule. A failure says
/// where, what was expected and what came. Code that adds in an order of its own declares Rule::within_bound.
template <class A>
auto matches_reference(typename A::Input input, std::optional<Rule> declared = {}) {
  return detail::ReferenceMatcher<A>(std::move(input), declared);
}

}  // namespace gpuduel::testing
