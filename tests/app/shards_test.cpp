// `compare --shard`, and `report` putting the shards together.
#include <gpuduel/results.hpp>

#include "core/planted.hpp"
#include "support/command.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel {
namespace {

using testing::command;
using testing::contains;
using testing::Outcome;
using Texts = std::vector<std::string>;

std::string negate_at(const std::string& sizes) { return "negate --on gl,cuda --sizes " + sizes; }

class ShardFolder : public testing::TemporaryFolder {
 public:
  /// Returns the file's path, after a space.
  std::string compare(const std::string& inputs, const std::string& shard, const std::string& name) const {
    const bool is_heat = inputs.starts_with("heat");
    const Outcome outcome = command(
        "compare --budget 0 " + inputs + (shard.empty() ? "" : " --shard " + shard) + " --save " + path(name),
        is_heat ? testing::registry() : planted::registry());
    INFO(outcome.err);
    REQUIRE(outcome.code == 0);
    return " " + path(name);
  }

  Outcome merge(const std::string& files) const {
    return command("report" + files + " -o " + path("all.json"));
  }

  Texts inputs_in(const std::string& name) const {
    Texts inputs;
    for (const Comparison& comparison : read_results(path(name)).comparisons)
      inputs.push_back(comparison.workload.pattern + " " + comparison.workload.size);
    return inputs;
  }
};

TEST_CASE("shards share out small and large inputs evenly, and merge into the whole run", "[shards]") {
  const ShardFolder folder;
  const std::string inputs = "heat --on cpu --pattern uniform,signed --sizes 8,64";
  folder.compare(inputs, "", "whole.json");
  const std::string files = folder.compare(inputs, "2/2", "b.json") + folder.compare(inputs, "1/2", "a.json");
  CHECK(folder.inputs_in("a.json") == Texts{"uniform 8x8", "uniform 64x64"});
  CHECK(folder.inputs_in("b.json") == Texts{"signed 8x8", "signed 64x64"});

  const Outcome outcome = folder.merge(files);
  CHECK(outcome.code == 0);
  CHECK(outcome.err.empty());
  CHECK(folder.inputs_in("all.json") == folder.inputs_in("whole.json"));
  CHECK(read_results(folder.path("all.json")).is_complete);
}

TEST_CASE("a shard with no input, and an input that is spelt twice, do no harm", "[shards]") {
  const ShardFolder folder;
  std::string files;
  for (const std::string number : {"1", "2", "3"})
    files += folder.compare(negate_at("8,16"), number + "/3", number + ".json");
  CHECK(folder.inputs_in("3.json").empty());
  Results twice = read_results(folder.path("2.json"));
  twice.comparisons.push_back(read_results(folder.path("1.json")).comparisons.at(0));
  write_results(folder.path("2.json"), twice);
  CHECK(folder.merge(files).err.empty());
  CHECK(folder.inputs_in("all.json") == Texts{"uniform 8", "uniform 16"});
}

TEST_CASE("report names the shards that are missing or unfinished", "[shards]") {
  const ShardFolder folder;
  const std::string inputs = negate_at("8,16,32,64");
  const std::string files = folder.compare(inputs, "1/4", "1.json") + folder.compare(inputs, "3/4", "3.json");
  CHECK_THAT(folder.merge(files).err, contains("Shards 2/4, 4/4 are missing"));
  CHECK_FALSE(read_results(folder.path("all.json")).is_complete);
  REQUIRE(command("report " + folder.path("all.json") + " -o " + folder.path("r.html")).code == 0);
  CHECK_THAT(folder.read("r.html"), contains("Shards 2/4, 4/4 are missing"));

  Results cut = read_results(folder.path("3.json"));
  cut.is_complete = false;
  write_results(folder.path("3.json"), cut);
  CHECK_THAT(folder.merge(files).err, contains("Shards 2/4, 3/4, 4/4 are missing or unfinished"));
}

TEST_CASE("shards merge only if they are of one command and one model of card", "[shards]") {
  const ShardFolder folder;
  const std::string first = folder.compare(negate_at("8,16"), "1/2", "1.json");
  const std::string second = folder.compare(negate_at("8,16"), "2/2", "2.json");
  const auto refusal = [&](const std::string& files) {
    const Outcome outcome = folder.merge(files);
    CHECK(outcome.code == 2);
    return outcome.err;
  };
  CHECK_THAT(refusal(first + second + folder.compare(negate_at("8,16"), "1/2", "again.json")),
             contains("1.json and again.json are both shard 1/2"));
  CHECK_THAT(refusal(first + folder.compare(negate_at("8,32"), "2/2", "other.json")), contains("are apart"));

  Results elsewhere = read_results(folder.path("2.json"));
  for (BackendRecord& backend : elsewhere.backends) backend.device->uuid = "of another node";
  write_results(folder.path("2.json"), elsewhere);
  CHECK(folder.merge(first + second).code == 0);
  CHECK_THAT(refusal(" " + folder.path("all.json")), contains("is also an input"));

  for (BackendRecord& backend : elsewhere.backends) backend.device->name = "Another model";
  write_results(folder.path("2.json"), elsewhere);
  CHECK_THAT(refusal(first + second), contains("are apart: 1.json; 2.json") && !contains("missing"));
}

TEST_CASE("a shard must be I/N", "[shards]") {
  for (const std::string shard : {"0/2", "3/2", "2", "1/0", "a/b", "1/2/3", "1/9999999999"}) {
    const Outcome outcome = command("compare --shard " + shard, planted::registry());
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, contains("--shard") && contains("I/N"));
  }
}

}  // namespace
}  // namespace gpuduel
