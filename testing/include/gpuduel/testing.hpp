// Catch2, version 2 or 3, with tests that run on every variant and tests that can be skipped.
#pragma once

#if GPUDUEL_CATCH_VERSION >= 3
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <functional>
#include <string>
#include <string_view>

#include <gpuduel/backend.hpp>

namespace gpuduel::testing {

/// The whole of a test program's `main`. It adds the conformance tests of every variant in `registry`.
/// Returns 0, 1 when a test failed, or 77 when every test that was chosen was skipped.
int run_tests(const Registry& registry, int argc, char** argv);

const Registry& registry();

/// Ends a GPUDUEL_TEST or a GPUDUEL_VARIANT_TEST, which then counts as neither passed nor failed.
[[noreturn]] void skip(const std::string& reason);

/// Opened once. Skips the test when there is no device, or fails it if GPUDUEL_REQUIRE names the backend.
const Backend& backend(std::string_view name);

/// A file in the folder that GPUDUEL_TEST_DATA names. Skips the test when that is not set.
std::string data_file(const std::string& name);

/// A variant under test.
template <class A>
struct Subject {
  const Backend& backend;
  const Variant& info;

  typename A::Output run(const typename A::Input& input) const { return backend.run<A>(input, info.name); }
  Run prepare(const typename A::Input& input) const { return backend.prepare<A>(input, info.name); }
};

inline auto contains(const std::string& part) {
#if GPUDUEL_CATCH_VERSION >= 3
  return Catch::Matchers::ContainsSubstring(part);
#else
  return Catch::Matchers::Contains(part);
#endif
}

#if GPUDUEL_CATCH_VERSION >= 3
using Approx = Catch::Approx;
#else
using Approx = Catch::Detail::Approx;
#endif

namespace detail {

struct TestSite {
  const char* name;
  const char* tags;
  const char* file;
  std::size_t line;
};

using VariantTest = std::function<void(const Backend&, const Variant&)>;

/// Inside a catch block: whether the exception ends this test as skipped.
bool is_skipping() noexcept;

bool declare(const TestSite& site, void (*body)()) noexcept;
bool declare(const TestSite& site, std::string_view algorithm, const VariantTest& body) noexcept;

template <class A>
bool declare(const TestSite& site, void (*body)(const Subject<A>&)) noexcept {
  return declare(site, A::name,
                 [body](const Backend& backend, const Variant& info) { body({backend, info}); });
}

}  // namespace detail
}  // namespace gpuduel::testing

// Catch2 takes any exception inside CHECK or REQUIRE for a failure, a skip and a peer's refusal included.
#undef INTERNAL_CATCH_CATCH
#define INTERNAL_CATCH_CATCH(handler)                 \
  catch (...) {                                       \
    if (::gpuduel::testing::detail::is_skipping()) {  \
      (handler).handleExceptionNotThrownAsExpected(); \
      (handler).complete();                           \
      throw;                                          \
    }                                                 \
    (handler).handleUnexpectedInflightException();    \
  }

#define GPUDUEL_DETAIL_TEST(function, parameters, name, tags)                          \
  static void function parameters;                                                     \
  [[maybe_unused]] static const bool INTERNAL_CATCH_UNIQUE_NAME(gpuduel_declared) =    \
      ::gpuduel::testing::detail::declare({name, tags, __FILE__, __LINE__}, function); \
  static void function parameters

/// A TEST_CASE that may call skip(), backend() and data_file().
#define GPUDUEL_TEST(name, tags) GPUDUEL_DETAIL_TEST(INTERNAL_CATCH_UNIQUE_NAME(gpuduel_test), (), name, tags)

/// One test for each variant of algorithm A, which the body sees as `variant`. With the tag [large] it is
/// skipped on anything but a GPU, unless GPUDUEL_TEST_SIZES is "large".
#define GPUDUEL_VARIANT_TEST(A, name, tags)                     \
  GPUDUEL_DETAIL_TEST(INTERNAL_CATCH_UNIQUE_NAME(gpuduel_test), \
                      (const ::gpuduel::testing::Subject<A>& variant), name, tags)
