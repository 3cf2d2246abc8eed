#include <gpuduel/files.hpp>
#include <gpuduel/testing.hpp>

#include <nlohmann/json.hpp>

#include "support/command.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel::testing {
namespace {

constexpr std::string_view roads = "from,to\n10,20\n20,701\n10,30\n30,701\n900,10\n";

TEST_CASE("summaries name nodes as their file does", "[graph-commands]") {
  const TemporaryFolder folder;
  const std::string file = " " + folder.write("roads.csv", roads) + " --on cpu";
  const Outcome search = command("run bfs" + file + " -o ids=" + folder.path("ids.csv"));
  CHECK(search.out ==
        "5 nodes, 5 directed edges\nsource: id 10 (node 0)\nreached: 4\nlast level: 2, first at id 701 (node "
        "3)\n"
        "nodes on each level: 1 2 1\n");
  CHECK_THAT(search.err, contains("5 rows, 5 columns and 5 entries, from an edge list"));
  CHECK(folder.read("ids.csv") == "10\n20\n30\n701\n900\n");
  CHECK_THAT(command("run bfs --undirected" + file).out, contains("reached: 5"));
  CHECK_THAT(command("run colour" + file).out, contains("colours: 2"));
  CHECK_THAT(command("run spmv" + file).out, contains("largest: 2, at id 10 (row 0)\nsum: 5\n"));
  CHECK(split(command("run pagerank" + file).out, '\n').at(3).ends_with("id 701 (node 3)"));
  check_refusal("run bfs --source 701" + file, "the file's id 701 is node 3");
}

TEST_CASE("spmv takes its vector from a file", "[graph-commands]") {
  const TemporaryFolder folder;
  const std::string run = "run spmv --on cpu " + folder.write("roads.csv", roads) + " --x ";
  CHECK_THAT(command(run + folder.write("x.txt", "1\n2\n3\n4\n5\n")).out, contains("values: 5 4 4 0 1\n"));
  check_refusal(run + folder.write("short.txt", "1\n2\n"), "5 columns");
}

TEST_CASE("what is no graph is refused", "[graph-commands]") {
  const TemporaryFolder folder;
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  const std::string wide = folder.write("wide.mtx", banner + "2 3 0\n");
  const std::string empty = folder.write("empty.mtx", banner + "0 0 0\n");
  for (const std::string run : {"run bfs ", "run bfs --undirected ", "run colour ", "compare pagerank "}) {
    check_refusal(run + wide, "must be square, but this has 2 rows and 3 columns");
    check_refusal(run + empty, "no nodes");
    check_refusal(run + "--size 2^30", "2147483647 entries");
  }
  check_refusal("run list-rank --on cpu " + folder.write("links.csv", "next\n-1\n2\n"), "line 3: the link 2");
  check_refusal("run list-rank --size 2^31", "reach 2147483647 nodes");
  check_refusal("run pagerank --damping 1.5", "--damping");
}

TEST_CASE("color is another spelling of colour", "[graph-commands]") {
  CHECK(command("run color --on cpu --order random").out ==
        command("run colour --on cpu --order random").out);
  CHECK_THAT(command("compare --on cpu color --order random --budget 0").out, contains("colour 512"));
}

TEST_CASE("tables and result files give edges a second", "[graph-commands]") {
  const TemporaryFolder folder;
  const std::string saved = folder.path("r.json");
  const Outcome outcome =
      command("compare bfs " + folder.write("roads.csv", roads) + " --on cpu --budget 0 --save " + saved);
  CHECK_THAT(outcome.out, contains("million edges/s"));
  // The edge from 900 is out of reach.
  CHECK(nlohmann::json::parse(folder.read("r.json"))["results"][0]["edges"] == 4);
  REQUIRE(command("report " + saved + " -o " + folder.path("r.html") + " -o " + folder.path("r.csv")).code ==
          0);
  CHECK_THAT(folder.read("r.html"), contains("Million edges/s"));
  CHECK_THAT(folder.read("r.csv"), contains(",edges_per_s"));
}

TEST_CASE("each algorithm on matrices and graphs has a picture", "[graph-commands]") {
  const TemporaryFolder folder;
  for (const std::string name : {"spmv", "pagerank", "bfs", "colour"}) {
    REQUIRE(command("run " + name + " --on cpu --size 9 -o " + folder.path("p.png")).code == 0);
    CHECK(read_array(folder.path("p.png")).columns() >= 640);
  }
}

}  // namespace
}  // namespace gpuduel::testing
