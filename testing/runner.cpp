// Turns declared tests and the registry's variants into Catch2 tests, and counts skips apart from passes.
#define CATCH_CONFIG_RUNNER
#if GPUDUEL_CATCH_VERSION < 3
#define CATCH_CONFIG_DEFAULT_REPORTER "console-without-totals"
#endif
#include <gpuduel/testing.hpp>

#if GPUDUEL_CATCH_VERSION >= 3
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/interfaces/catch_interfaces_test_invoker.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#endif

#include <deque>
#include <iostream>

#include <fmt/format.h>

#include "environment.hpp"

namespace gpuduel::testing {
namespace {

using detail::TestSite;

struct Declared {
  TestSite site;
  std::function<void()> plain;
  std::string_view algorithm;
  detail::VariantTest per_variant;
};

std::vector<Declared>& declared() {
  static std::vector<Declared> tests;
  return tests;
}

struct Tally {
  int passed = 0;
  int failed = 0;
  int skipped = 0;
  std::optional<std::string> reason_for_current_skip;
  bool current_is_of_a_peer = false;
};

Tally& tally() {
  static Tally only;
  return only;
}

#if GPUDUEL_CATCH_VERSION >= 3
using Listener = Catch::EventListenerBase;
#else
using Listener = Catch::TestEventListenerBase;

/// Catch2 2 knows no skips, so its totals would count them as passes.
class ConsoleWithoutTotals final : public Catch::ConsoleReporter {
 public:
  using ConsoleReporter::ConsoleReporter;
  void testRunEnded(const Catch::TestRunStats&) override {}
};

CATCH_REGISTER_REPORTER("console-without-totals", ConsoleWithoutTotals)
#endif

class Counter final : public Listener {
 public:
  using Listener::Listener;

  void testCaseStarting(const Catch::TestCaseInfo& test) override {
    name_ = test.name;
    tally().current_is_of_a_peer = false;
  }

  void testCaseEnded(const Catch::TestCaseStats& stats) override {
    const std::optional<std::string> reason = std::exchange(tally().reason_for_current_skip, {});
    if (stats.totals.assertions.failed > 0) {
      ++tally().failed;
    } else if (reason) {
      ++tally().skipped;
      std::cerr << "skipped: " << name_ << ": " << *reason << '\n';
    } else {
      ++tally().passed;
    }
  }

 private:
  std::string name_;
};

class Invoker final : public Catch::ITestInvoker {
 public:
  explicit Invoker(std::function<void()> body) : body_(std::move(body)) {}

  void invoke() const override {
    try {
      body_();
    } catch (const Skipped& skipped) {
      tally().reason_for_current_skip = skipped.reason;
#ifdef SKIP
      SKIP(skipped.reason);
#endif
    }
  }

 private:
  std::function<void()> body_;
};

void add_test(const TestSite& site, std::string name, std::string tags, std::function<void()> body) {
  if (tags.find("[data]") != std::string::npos) {
    // Skips first, because CHECK_THROWS would take a skip for the exception that it expects.
    body = [test = std::move(body)] {
      std::ignore = data_file("");
      test();
    };
  }
  static std::deque<std::string> kept;  // Catch2 3 holds views of them.
  const Catch::NameAndTags label(kept.emplace_back(std::move(name)), kept.emplace_back(std::move(tags)));
#if GPUDUEL_CATCH_VERSION >= 3
  using Owned = Catch::Detail::unique_ptr<Catch::ITestInvoker>;
#else
  using Owned = Catch::ITestInvoker*;
#endif
  const Catch::AutoReg registration(Owned{new Invoker(std::move(body))}, {site.file, site.line}, {}, label);
}

void run_on(const Variant& variant, bool is_large, const detail::VariantTest& body) {
  const Backend& opened = backend(variant.backend);
  const DeviceKind kind = opened.device().info().kind;
  if (kind == DeviceKind::simulator && !variant.needs_device.empty()) {
    skip("needs a real GPU for " + variant.needs_device);
  }
  if (is_large && chosen_sizes() == Sizes::small) skip("GPUDUEL_TEST_SIZES is small");
  if (is_large && kind != DeviceKind::gpu && chosen_sizes() != Sizes::large) {
    skip("too slow without a GPU; GPUDUEL_TEST_SIZES=large runs it anyway");
  }
  tally().current_is_of_a_peer = registry().backend(variant.backend).is_peer;
  try {
    body(opened, variant);
  } catch (const Unsupported& refusal) {
    if (!detail::is_skipping()) throw;
    skip(refusal.what());
  }
}

void add_variant_test(const TestSite& site, const Variant& variant, const detail::VariantTest& body) {
  const bool is_large = std::string_view(site.tags).find("[large]") != std::string_view::npos;
  add_test(site, fmt::format("{} {}: {}", variant.algorithm, variant.id(), site.name),
           fmt::format("[{}][{}]{}", variant.algorithm, variant.backend, site.tags),
           [=] { run_on(variant, is_large, body); });
}

void require_conformance(const Backend& opened, const Variant& variant, const std::vector<Case>& cases) {
  const Conformance result = check_conformance(registry(), opened, variant, cases);
  for (const std::string& failure : result.failures) FAIL_CHECK(failure);
  if (result.failures.empty() && result.passed == 0 && result.declined > 0) skip("it declines every case");
  CHECK(result.passed > 0);
}

void add_conformance_tests(const Algorithm& algorithm, const Variant& variant) {
  const Sizes usual = chosen_sizes() == Sizes::small ? Sizes::small : Sizes::normal;
  add_variant_test({.name = "conforms", .tags = "[conformance]", .file = __FILE__, .line = __LINE__}, variant,
                   [&algorithm, usual](const Backend& opened, const Variant& it) {
                     require_conformance(opened, it, conformance_cases(algorithm, usual));
                   });
  // The reference would only meet itself.
  if (algorithm.tests.large_cases.empty() || variant.backend == "cpu") return;
  add_variant_test(
      {.name = "conforms at large sizes", .tags = "[conformance][large]", .file = __FILE__, .line = __LINE__},
      variant, [&algorithm](const Backend& opened, const Variant& it) {
        require_conformance(opened, it, conformance_cases(algorithm, Sizes::large));
      });
}

/// A mode runs code that has passed in full on its own backend, so a sample does: on software, a few cases.
std::vector<Case> cases_for_a_mode(const Algorithm& algorithm, DeviceKind kind) {
  constexpr std::size_t few = 2;
  if (chosen_sizes() == Sizes::large) return conformance_cases(algorithm, Sizes::normal);
  std::vector<Case> cases = conformance_cases(algorithm, Sizes::small);
  if (kind == DeviceKind::gpu || cases.size() <= few) return cases;
  return {cases[cases.size() / 3], cases[2 * cases.size() / 3]};
}

void add_mode_test(const Algorithm& algorithm, const Variant& variant) {
  add_variant_test({.name = "conforms", .tags = "[conformance]", .file = __FILE__, .line = __LINE__}, variant,
                   [&algorithm](const Backend& opened, const Variant& it) {
                     require_conformance(opened, it,
                                         cases_for_a_mode(algorithm, opened.device().info().kind));
                   });
}

void add_all_tests() {
  for (const Declared& test : declared()) {
    if (test.plain) {
      add_test(test.site, test.site.name, test.site.tags, test.plain);
      continue;
    }
    for (const Variant& variant : registry().variants(test.algorithm)) {
      add_variant_test(test.site, variant, test.per_variant);
    }
  }
  for (const auto& algorithm : registry().algorithms()) {
    for (const Variant& variant : registry().variants(algorithm->name))
      add_conformance_tests(*algorithm, variant);
    for (const BackendInfo& mode : registry().backends()) {
      if (mode.mode_of.empty()) continue;
      for (const Variant& variant : registry().variants(algorithm->name, mode.name))
        add_mode_test(*algorithm, variant);
    }
  }
}

}  // namespace

CATCH_REGISTER_LISTENER(Counter)

bool detail::is_skipping() noexcept {
  try {
    throw;
  } catch (const Skipped&) {
    return true;
  } catch (const Unsupported&) {
    return tally().current_is_of_a_peer;
  } catch (...) {
    return false;
  }
}

bool detail::declare(const TestSite& site, void (*body)()) noexcept {
  declared().push_back({.site = site, .plain = body});
  return true;
}

bool detail::declare(const TestSite& site, std::string_view algorithm, const VariantTest& body) noexcept {
  declared().push_back({.site = site, .algorithm = algorithm, .per_variant = body});
  return true;
}

int run_tests(const Registry& registry, int argc, char** argv) try {
  constexpr int all_skipped = 77;
  Catch::Session catch2;
  const Environment environment(registry);
  add_all_tests();
  const int status = catch2.run(argc, argv);

  const Tally& counted = tally();
  if (counted.passed + counted.failed + counted.skipped == 0) return status;  // It only listed or helped.
  std::cerr << fmt::format("{} passed, {} failed, {} skipped\n", counted.passed, counted.failed,
                           counted.skipped);
  if (counted.failed > 0) return 1;
  return counted.passed == 0 ? all_skipped : 0;
} catch (const InputError& error) {
  std::cerr << "a GPUDUEL_* variable is wrong: " << error.what() << '\n';
  return 1;
}

}  // namespace gpuduel::testing
