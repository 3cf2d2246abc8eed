#include <gpuduel/testing.hpp>

#include <cmath>
#include <limits>

#include "results/json.hpp"
#include "support/sample_results.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel {
namespace {

using testing::contains;
using testing::sample_results;

/// The sample file, with the first `from` changed.
std::string edited(const std::string& from, const std::string& to) {
  std::string text = to_json(sample_results());
  REQUIRE(text.find(from) != std::string::npos);
  return text.replace(text.find(from), from.size(), to);
}

std::string complaint_about(const std::string& text) {
  try {
    parse_results(text, "r.json");
  } catch (const InputError& error) {
    return error.what();
  }
  return "none";
}

TEST_CASE("a result file reads back as it was written", "[results]") {
  Results written = sample_results();
  written.is_complete = false;
  written.backends.push_back({.name = "peer", .problem = "not built"});
  Comparison& last = written.comparisons.back();
  last.workload = {
      .algorithm = "sort", .size = "3", .type = ElementType::u32, .files = {"é.csv"}, .columns = {"a"}};
  last.results[0].compute.samples = {0.1, 1.0 / 3};
  last.results[1].is_checked_in_part = true;
  last.results[2].was_throttled = true;
  written.cache = Cache::warm;
  last.results[2].download_samples = {2, 3, 4};
  last.results[2].notes = {"a note"};
  last.results[3].idea = "an idea";
  last.results.push_back({.variant = "peer/cub", .reason = "not built"});
  written.comparisons[0].workload.seed = std::numeric_limits<std::uint64_t>::max();
  written.comparisons[1].pictures->largest_difference = std::numeric_limits<double>::infinity();

  const Results read = parse_results(to_json(written), "r.json");
  CHECK(to_json(read) == to_json(written));
  // A field that the writer forgot would be missing from both texts.
  CHECK(!read.is_complete);
  CHECK(read.cache == Cache::warm);
  CHECK(read.comparisons[2].results[2].download_samples == last.results[2].download_samples);
  CHECK(read.provenance.flags == "-O3");
  CHECK(read.equal_share->ceilings->copy == 2e11);
  CHECK(read.find("gl")->device->cache_bytes == 50'000'000);
  CHECK(read.sources == written.sources);
  REQUIRE(read.comparisons.size() == 3);
  CHECK(read.comparisons[0].find("cuda/tuned")->fits_in_cache);
  CHECK(read.comparisons[1].find("cuda/tuned")->equal_share->compute.median == 40);
  CHECK(read.comparisons[1].pictures->cuda == "\x89PNG cuda");
  CHECK(std::isinf(read.comparisons[1].pictures->largest_difference));
  CHECK(read.comparisons[2].workload.files == last.workload.files);
  CHECK(read.comparisons[2].results[0].compute.samples[1] == 1.0 / 3);
  CHECK(read.comparisons[2].results[1].is_checked_in_part);
  CHECK(read.comparisons[2].results[2].was_throttled);
}

TEST_CASE("a result file needs few fields and may have unknown ones", "[results]") {
  const Results least = parse_results(R"({"format": 1, "machine": {}, "results": [{"algorithm": "heat",
      "variant": "gl/tuned", "size": "8", "status": "identical", "compute_ms": {"median": 2, "low": 1, "high": 3}}]})",
                                      "r.json");
  CHECK(least.comparisons.at(0).find("gl/tuned")->compute.median == 2);
  CHECK(!least.find("gl")->device);

  for (const std::string field : {"\"complete\"", "\"compiler\"", "\"uuid\"", "\"variant\"", "\"median\""}) {
    CHECK(to_json(parse_results(edited(field, R"("joules": {"a": [-1]}, )" + field), "r.json")) ==
          to_json(sample_results()));
  }
}

TEST_CASE("a result file opens after Windows has saved it again", "[results]") {
  const testing::TemporaryFolder folder;
  const std::string text = to_json(sample_results());
  std::string utf16 = "\xFF\xFE";
  for (const char letter : text) utf16 += {letter, '\0'};
  for (const std::string& saved : {"\xEF\xBB\xBF" + text, utf16})
    CHECK(to_json(read_results(folder.write("r.json", saved))) == text);
}

TEST_CASE("a damaged or newer result file gets an error that names the place", "[results]") {
  CHECK_THAT(complaint_about(edited("\"format\": 1", "\"format\": 2")),
             contains("r.json: format is 2") && contains("use a newer gpuduel"));
  CHECK_THAT(complaint_about(R"({"heat": 43.5})"), contains("not from `gpuduel compare --save`"));
  CHECK(complaint_about("[]") == "r.json: the file must be an object");
  CHECK(complaint_about(edited("\"machine\":", "\"machine\"")) == "r.json, line 3: this is not valid JSON");
  CHECK(complaint_about(edited("\"variant\"", "\"other\"")) == "r.json: results[0] has no \"variant\"");
  CHECK(complaint_about(edited("\"identical\"", "\"fine\"")) ==
        "r.json: results[0].status cannot be \"fine\"");
  CHECK(complaint_about(edited("\"gl/textbook\"", "\"gl/tuned\"")) ==
        "r.json: results[2] repeats an earlier result");
  CHECK_THAT(complaint_about(edited("\"median\":", "\"median\":-")),
             contains("compute_ms.median must be a number"));
  CHECK_THAT(complaint_about(edited("\"low\":", "\"low\":9")), contains("must have low <= median <= high"));
  CHECK_THAT(complaint_about(edited("\"gl\":\"", "\"gl\":\"<b>!")),
             contains("pictures.gl must be a PNG file"));

  const std::string whole = to_json(sample_results());
  for (std::size_t length = 0; length + 1 < whole.size(); length += 97)
    CHECK(complaint_about(whole.substr(0, length)) == "r.json: the JSON is cut short");
}

}  // namespace
}  // namespace gpuduel
