#include <gpuduel/commands.hpp>
#include <gpuduel/files.hpp>
#include <gpuduel/option.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <sstream>
#include <thread>

#include <nlohmann/json.hpp>

#include "app/terminal/console.hpp"
#include "core/planted.hpp"
#include "core/words.hpp"
#include "support/command.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel {
namespace {

using nlohmann::json;
using testing::check_refusal;
using testing::command;
using testing::contains;
using testing::Outcome;

json outputs_of(const std::string& words) {
  const Outcome outcome = command("run " + words + " --on cpu --json");
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  return json::parse(outcome.out).at("outputs");
}

TEST_CASE("help, list and devices describe the registry", "[commands]") {
  CHECK_THAT(command("--help").out, contains("compare") && contains("Exit codes"));
  CHECK_THAT(command("lab check --help").out, contains("--watch") && !contains("Start with"));
  CHECK_THAT(command("run heat --help").out,
             contains("insulated|fixed|periodic") && contains("(default 100)"));
  CHECK_THAT(command("list").out, contains("gl/depth-test"));

  const json heat = json::parse(command("list --json").out).at("algorithms").at(0);
  CHECK(heat.at("name") == "heat");
  CHECK(std::ranges::count(heat.at("variants").get<std::vector<std::string>>(), "gl/tuned") == 1);

  const Outcome devices = command("devices --json", planted::registry());
  CHECK(devices.code == 0);
  CHECK(json::parse(devices.out).at("backends").back() ==
        json{{"name", "absent"}, {"available", false}, {"problem", "buy a card"}});
}

TEST_CASE("run prints JSON that keeps every bit", "[commands]") {
  const testing::TemporaryFolder folder;
  const std::string odd = folder.write("odd.csv", "0.1,-0.0\nnan,-inf\n");
  const Outcome outcome = command("run heat " + odd + " --steps 0 --on cpu --json");
  CHECK_THAT(outcome.out, contains(R"("outputs": {"grid": [[0.10000000149011612, -0.0], ["nan", "-inf"]]})"));
  CHECK(json::parse(outcome.out).at("variant") == "cpu/reference");
  CHECK(json::parse(outcome.out).size() == 4);

  const std::string table = folder.write("table.csv", "a,b\n2000000000,1.5\n2000000001,\n");
  CHECK(outputs_of("reduce " + table + " --columns a").at("value") == 4000000001);
  CHECK(outputs_of("reduce " + table + " --columns a --type f32").at("value") == 4e9);
  CHECK(outputs_of("reduce " + table + " --columns 2 --skip-missing").at("value") == 1.5);
  CHECK(outputs_of("reduce --size 2^4 --seed 2") != outputs_of("reduce --size 2^4"));
}

TEST_CASE("run writes first and named outputs", "[commands]") {
  const testing::TemporaryFolder folder;
  const std::string points = folder.write("points.csv", "x,y\n-1,-1\n-1,1\n");
  const Outcome outcome = command("run voronoi -o " + folder.path("l.csv") + " " + points +
                                  " --grid 1x4 --bounds -2,-2,0,6 -o distance=" + folder.path("d.npy") +
                                  " -o distance=" + folder.path("d.png") + " -o " + folder.path("a=b.png"));
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  CHECK_THAT(outcome.err, contains("running "));
  CHECK(read_array<float>(folder.path("l.csv")).to_vector() == std::vector<float>{0, 1, 1, 1});
  CHECK(read_array<float>(folder.path("d.npy")).to_vector() == std::vector<float>{0, 0, 2, 4});
  // The farthest row has the greatest y, so it is the brightest and at the top.
  const Array<float> picture = read_array<float>(folder.path("d.png"));
  CHECK(picture[0] > picture[3]);
  CHECK(read_array(folder.path("a=b.png")).shape() == Shape{4, 1});
}

TEST_CASE("bad usage and bad input get code 2 and one line that names the cause", "[commands]") {
  const testing::TemporaryFolder folder;
  const std::string points = folder.write("points.csv", "# sites\nx,y\n1,2\n\n3,inf\n");
  const std::string three = folder.write("three.csv", "1,2,3\n4,5,6\n");
  const std::map<std::string, std::string> causes{{"", "name a command"},
                                                  {"frobnicate", "frobnicate"},
                                                  {"run", "ALGORITHM"},
                                                  {"run hat --steps 3", "no algorithm 'hat'"},
                                                  {"compare --on cpu hat", "no algorithm 'hat'"},
                                                  {"run heat --op sum", "--op"},
                                                  {"run heat --steps many", "--steps: 'many'"},
                                                  {"run heat --boundary open", "insulated, fixed, periodic"},
                                                  {"run heat --ax 0.4", "--allow-unstable"},
                                                  {"run heat --size 0", "empty"},
                                                  {"run heat --size 65537x65537", "4295098369"},
                                                  {"run heat --size 2x3x4", "WxH"},
                                                  {"run heat --pattern plaid", "no pattern 'plaid'"},
                                                  {"run heat --type i32", "--type"},
                                                  {"run heat --seed -1", "--seed"},
                                                  {"run heat --on gl/fast", "no variant 'gl/fast'"},
                                                  {"run heat " + folder.path("missing.png"), "missing.png"},
                                                  {"run heat " + three + " " + three, "1 file"},
                                                  {"run heat " + three + " --size 4", "--size"},
                                                  {"run heat --columns a", "need a file"},
                                                  {"run heat -o heat=x.npy", "'heat' is not one of grid"},
                                                  {"run heat -o " + folder.path("x.bmp"), "x.bmp"},
                                                  {"run heat -o " + folder.path("no/x.npy"), "x.npy"},
                                                  {"run voronoi " + points, "points.csv, line 5: inf"},
                                                  {"run voronoi " + three, "--columns"},
                                                  {"run reduce --size 0 --op min", "no values"},
                                                  {"compare --size 8", "need an algorithm"},
                                                  {"compare --preset huge", "quick, full, headline"},
                                                  {"compare --on gpu", "'gpu'"},
                                                  {"compare --require gpu", "no backend 'gpu'"},
                                                  {"compare --save " + folder.path("no/r.json"), "r.json"}};
  for (const auto& [words, cause] : causes) check_refusal(words, cause);
}

TEST_CASE("compare reports a mismatch with a command that replays it", "[commands]") {
  const Outcome outcome =
      command("compare negate --size 9 --seed 5 --on cuda/one-bit,cuda/throws,gl", planted::registry());
  CHECK(outcome.code == 1);
  const std::string replay = "compare negate --pattern uniform --seed 5 --size 9 --on cuda/one-bit";
  CHECK_THAT(outcome.out, contains("values[4]: expected -0.") && contains("1 of 9 values differ") &&
                              contains("replay: gpuduel " + replay) && contains("caught fire") &&
                              contains("1 equal to the reference, 2 different or failed"));
  CHECK_THAT(outcome.out, !contains("gl / cuda"));
  CHECK(command(replay, planted::registry()).code == 1);
}

TEST_CASE("what is missing or fails gets code 3 and is never a pass", "[commands]") {
  const Registry registry = planted::registry();
  CHECK(command("run negate --on absent", registry).code == 3);
  CHECK(command("run negate --on cuda/throws", registry).code == 3);
  CHECK(command("compare --on cuda/throws,gl", registry).code == 3);
  CHECK(command("compare --on absent", registry).code == 3);
  CHECK(command("compare --on gl,absent --require absent", registry).code == 3);
  CHECK(command("compare --on gl,cuda/declines --require cuda", registry).code == 3);
  CHECK(command("compare --on cpu,absent", registry).code == 3);
  CHECK(command("run heat --device no-such-card").code == 3);
  CHECK(command("compare reduce --device no-such-card").code == 3);

  const Outcome partly = command("compare --verbose --on gl,absent,cuda/declines", registry);
  CHECK(partly.code == 0);
  CHECK_THAT(partly.out,
             contains("buy a card") && contains("does not feel like it") && contains("2 skipped"));
}

TEST_CASE("a speed-up needs one GPU under both backends and comes with their ceilings", "[commands]") {
  CHECK_THAT(command("compare --on gl,cuda", planted::registry()).out,
             contains("gl / cuda") && contains("arithmetic, GFLOP/s"));
  CHECK_THAT(command("compare --on gl,cuda", planted::registry("another card")).out,
             !contains("gl / cuda") && contains("not on the same GPU"));
}

GPUDUEL_TEST("without a CUDA device compare uses the simulator and saves every result", "[commands][gl]") {
  // Naming OpenGL's device leaves CUDA without one, unless they are the same GPU.
  const DeviceInfo& gl = testing::backend("gl").device().info();
  if (gl.kind == DeviceKind::gpu) testing::skip("OpenGL runs on a GPU here");
  const testing::TemporaryFolder folder;
  const Outcome outcome = command("compare voronoi --size 5 --grid 8 --device " +
                                  gl.name.substr(0, gl.name.find(' ')) + " --save " + folder.path("r.json"));
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.out, contains("no speed-up") && contains("cuda-sim is simulated"));

  const json saved = json::parse(folder.read("r.json"));
  CHECK(saved.at("format") == 1);
  CHECK(saved.at("machine").at("backends").at(1).at("ceilings").at("copy_bytes_per_s") > 0);
  CHECK(saved.at("results").size() == testing::registry().variants("voronoi").size());
  for (const json& result : saved.at("results")) {
    const bool is_real_cuda = result.at("variant").get<std::string>().starts_with("cuda/");
    CHECK(result.at("status") == (is_real_cuda ? "skipped" : "identical"));
    CHECK(result.at("size") == "5");
    CHECK(result.at("options").at("grid") == "8x8");
    const json& time = result.at("compute_ms");
    CHECK(time.at("samples").empty() == is_real_cuda);
    CHECK((time.at("low") <= time.at("median") && time.at("median") <= time.at("high")));
    CHECK((result.contains("upload_ms") && result.contains("download_ms")));
  }
}

TEST_CASE("the progress bar appears on long work and leaves no trace", "[commands]") {
  std::ostringstream out;
  std::ostringstream err;
  {
    app::Console console(out, err, true);
    console.progress(0.5, "thinking");
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  }
  CHECK_THAT(err.str(), contains("[##########----------]") && contains("thinking"));
  CHECK(err.str().ends_with("\r\033[K"));
  CHECK(out.str().empty());
}

}  // namespace
}  // namespace gpuduel
