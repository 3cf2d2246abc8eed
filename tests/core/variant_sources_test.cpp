#include "core/variant_sources.hpp"

#include <gpuduel/testing.hpp>

namespace gpuduel {
namespace {

using Paths = std::vector<std::string>;

Paths sources_among(const SourceFiles& files, const std::string& file) {
  Registry registry;
  registry.add_sources(files);
  return sources_from(registry, file);
}

TEST_CASE("a variant's sources are what its file names, with the shader first", "[sources]") {
  const SourceFiles files{
      {"gl/algorithms/a/tuned.cpp",
       "#include \"algorithms/a/job.hpp\"\n#include \"numerics/sum.hpp\"\nVariant textbook();\n"
       "program(\"a/fast.frag\"), program(\"a/absent.frag\"), program(\"a/fast.frag\");\n"},
      {"gl/algorithms/a/textbook.cpp", "program(\"a/plain.frag\");\n"},
      {"gl/algorithms/a/other.cpp", "program(\"a/other.frag\");\n"},
      {"gl/algorithms/a/job.hpp", ""},
      {"gl/algorithms/a/job.cpp", "#include \"algorithms/a/job.hpp\"\n"},
      {"common/numerics/sum.hpp", ""},
      {"shaders/a/fast.frag", "#include \"a/shared.glsl\"\n"},
      {"shaders/a/plain.frag", ""},
      {"shaders/a/other.frag", ""},
      {"shaders/a/shared.glsl", ""}};
  CHECK(sources_among(files, "gl/algorithms/a/textbook.cpp") ==
        Paths{"shaders/a/plain.frag", "gl/algorithms/a/textbook.cpp"});
  CHECK(sources_among(files, "gl/algorithms/a/tuned.cpp") ==
        Paths{"shaders/a/fast.frag", "gl/algorithms/a/tuned.cpp", "gl/algorithms/a/job.hpp",
              "common/numerics/sum.hpp", "gl/algorithms/a/textbook.cpp", "gl/algorithms/a/job.cpp",
              "shaders/a/shared.glsl", "shaders/a/plain.frag"});
  CHECK(sources_among(files, "gl/algorithms/a/unknown.cpp").empty());
}

TEST_CASE("a variant's own kernel comes first, or else the nearest that it includes", "[sources]") {
  const SourceFiles files{{"cuda/a/own.cu", "#include \"a/shared.cuh\"\n__global__ void own() {}\n"},
                          {"cuda/a/borrows.cu", "#include \"a/shared.cuh\"\n"},
                          {"cuda/a/shared.cuh", "__global__ void shared() {}\n"}};
  CHECK(sources_among(files, "cuda/a/own.cu") == Paths{"cuda/a/own.cu", "cuda/a/shared.cuh"});
  CHECK(sources_among(files, "cuda/a/borrows.cu") == Paths{"cuda/a/shared.cuh", "cuda/a/borrows.cu"});
}

TEST_CASE("GL's bitonic sort lists all of its shaders, and no other variant's", "[sources]") {
  Paths shaders = testing::registry().variant("sort", "gl/textbook").sources;
  std::erase_if(shaders, [](const std::string& path) { return !path.starts_with("shaders/sort/"); });
  CHECK(shaders ==
        Paths{"shaders/sort/bitonic.frag", "shaders/sort/places.frag", "shaders/sort/gather.frag"});
}

}  // namespace
}  // namespace gpuduel
