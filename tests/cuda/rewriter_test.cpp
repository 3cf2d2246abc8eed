#include <algorithm>

#include <gpuduel/testing.hpp>

#include "cuda_backend/simulator/rewriter/rewrite.hpp"

namespace gpuduel::simulator {
namespace {

using testing::contains;

/// Without the `#line` in front.
std::string rewritten(const std::string& source) {
  const std::string result = rewrite_cuda(source, "lab.cu");
  return result.substr(result.find('\n') + 1);
}

TEST_CASE("the rewriter finds the whole name of a launched kernel", "[simulator]") {
  for (const std::string kernel :
       {"add", "::add", "a::b::add", "add<float, 4>", "add<Sum<int>, (2 > 1)>", "Outer<T>::template add<4>",
        "table[i + 1]", "(*pointer)", "job->kernel"}) {
    for (const std::string before : {"", "if (a < b) ", "else ", "case 1: ", "f(); "}) {
      const std::string result = rewritten(before + kernel + "<<<1, 2>>>(x);");
      CHECK_THAT(result, contains(before + " ::gpuduel::simulator::launcher("));
      CHECK_THAT(result, contains("{ " + kernel + "(gpuduel_arguments...); }"));
      CHECK_THAT(result, contains("Chevrons(1, 2))(x);"));
    }
  }
}

TEST_CASE("the rewriter reads any expression between the chevrons", "[simulator]") {
  for (const std::string shape :
       {"n >> 8, 256", "dim3(a > b ? a : b, 2), {4, 4}", "1'000, size<A<B<int>>>", "f(g<h<i<j>>>(1)), 1"}) {
    CHECK_THAT(rewritten("k<<<" + shape + ">>>();"), contains("Chevrons(" + shape + "))();"));
  }
  CHECK_THAT(rewritten("k << < 1, 2 >> > (NULL);"), contains("(nullptr);"));
}

TEST_CASE("the rewriter keeps line numbers", "[simulator]") {
  const std::string source =
      "extern\n__shared__ int a[];\n#define GO(k) k<<<1, \\\n 1>>>()\nk<\n4>\n<<<1, // one\n2>>>\n(x);\nlast";
  CHECK(std::ranges::count(rewritten(source), '\n') == std::ranges::count(source, '\n'));
  CHECK(rewritten(source).find("<<<") == std::string::npos);
  CHECK(rewrite_cuda("\xef\xbb\xbfx", R"(a "b"\c.cu)") == R"(#line 1 "a \"b\"\\c.cu")"
                                                          "\nx");
}

TEST_CASE("the rewriter leaves everything else alone", "[simulator]") {
  for (const std::string source :
       {"", "// k<<<1, 1>>>();", "// a \\\nk<<<1, 1>>>();", "/* k<<<1, 1>>>(); */", "/* open",
        R"x(puts("\"k<<<1, 1>>>()");)x", "R\"x()\" k<<<1, 1>>>() )x\"", "R\"open", R"(c = '"'; s = "<<<";)",
        "friend A& operator<<<T>(A&, B);", "#ifndef __shared__\nint a;",
        "#error can't\nvector<vector<vector<int>>> a;"}) {
    CHECK(rewritten(source) == source);
  }
}

TEST_CASE("the rewriter finds each shared variable", "[simulator]") {
  CHECK_THAT(rewritten("extern volatile __shared__ __align__(16) Pair<A, B> rows[][32];"),
             contains(" volatile static __align__(16) Pair<A, B> (&rows)[][32] "));
  CHECK_THAT(
      rewritten("__shared__ Pair<A, B> a[N < 2 ? 1 : 2], *b, (*c)[4];"),
      contains("declare_shared(a, ") && contains("declare_shared(b, ") && contains("declare_shared(c, "));
  CHECK_THAT(rewritten("__shared__ alignas(16) float a[4];"), contains("alignas(16) static float "));
  CHECK_THAT(rewritten("__shared__ struct Totals { int a = 0; } totals;"),
             contains("declare_shared(totals, "));
}

TEST_CASE("the rewriter refuses a shared variable's initialiser, as nvcc does", "[simulator]") {
  for (const std::string variable : {"s[4] = {0}", "s{}", "a, b = 0"})
    CHECK_THROWS_WITH(rewritten("\n__shared__ int " + variable + ';'),
                      contains("lab.cu:2: a __shared__ variable cannot"));
}

TEST_CASE("the rewriter tells device variables from functions", "[simulator]") {
  CHECK_THAT(rewritten("static __device__ __managed__ int a = 1 << 4, b[] = {1, 2};"),
             contains(R"((a, "a", ::gpuduel::simulator::MemoryKind::managed))") &&
                 contains("declare_variable(b, ") && !contains("__device__"));
  CHECK_THAT(rewritten("__constant__ __align__(8) float w[5];"), contains("MemoryKind::constant"));
  CHECK_THAT(rewritten("__device__ float (*pick)(float) = twice;"), contains("declare_variable(pick, "));
  CHECK_THAT(rewritten("__device__ int next() { static int count; return ++count; }"),
             contains("declare_variable(count, "));
  for (const std::string source : {"__device__ int f(int a);", "__device__ A& operator=(const A&) = default;",
                                   "extern __device__ int a[];", "template <class T> __device__ T zero;",
                                   "auto f = [] __device__ (int i) { return i; };",
                                   "__device__ int f() { static constexpr int a = 1; return a; }"}) {
    CHECK_THAT(rewritten(source), !contains("declare_") && !contains("__device__"));
  }
}

TEST_CASE("the rewriter names a kernel's pointers", "[simulator]") {
  const std::string result = rewritten(
      "__global__ void __launch_bounds__(64) k(const T* __restrict__ a, float*, Tile<2 * N, 4> t, int** b, "
      "int c = d * e) {}");
  CHECK_THAT(result, contains("declare_pointer(a, ") && contains("declare_pointer(b, "));
  CHECK_THAT(result, !contains("declare_pointer(N") && !contains("declare_pointer(e") &&
                         !contains("declare_pointer(t"));
}

TEST_CASE("the rewriter names the line of a launch that it cannot read", "[simulator]") {
  CHECK_THROWS_WITH(rewritten("\nk<<<1, 2>>(x);"), contains("lab.cu:2: <<< needs >>>"));
  CHECK_THROWS_WITH(rewritten("k<<<1, (2"), contains("lab.cu:1: <<< needs >>>"));
  CHECK_THROWS_WITH(rewritten("<<<<<<< HEAD"), contains("lab.cu:1: a kernel's name"));
  CHECK_THROWS_AS(rewritten("a]><<<1, 1>>>();"), InputError);
}

}  // namespace
}  // namespace gpuduel::simulator
