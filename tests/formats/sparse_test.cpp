#include <gpuduel/generate.hpp>
#include <gpuduel/testing.hpp>

#include <set>
#include <utility>

#include "formats/made_files.hpp"
#include "formats/reading.hpp"
#include "formats/sparse/loaded_matrix.hpp"

namespace gpuduel::testing {
namespace {

/// What comes of reading a matrix from a file with this content. Messages call it "file".
struct MatrixReading {
  /// Such as "2x3: 1,2=0.5 2,3=1" with the ids of rows and the positions of columns from 1, or an error.
  std::string result;
  std::string notes;

  explicit MatrixReading(const std::string& content, ReadOptions options = {}, const char* name = "file") {
    options.on_note = [&](const std::string& note) { notes += note + "\n"; };
    try {
      const SparseMatrix matrix = formats::decode_matrix(content, {name, options}).matrix;
      result = fmt::format("{}x{}:", matrix.rows(), matrix.columns());
      for (Index row = 0; row < matrix.rows(); ++row) {
        for (Index entry = matrix.starts()[row]; entry < matrix.starts()[row + 1]; ++entry) {
          result += fmt::format(" {},{}={}", matrix.ids()[row], matrix.indices()[entry] + 1,
                                to_text(matrix.values()[entry]));
        }
      }
    } catch (const InputError& error) {
      result = error.what();
    }
  }
};

std::string market(const std::string& kind, const std::string& body) {
  return "%%MatrixMarket matrix " + kind + "\n" + body;
}

std::string read_market(const std::string& kind, const std::string& body) {
  return MatrixReading(market(kind, body)).result;
}

TEST_CASE("Matrix Market is read in all its real forms", "[formats]") {
  CHECK(
      read_market("coordinate real general", "% a \"remark\n\n2 3 4\n2 3 .5\n1 1 0\n2 3 1.0D+00\n1 2 nan") ==
      "2x3: 1,1=0 1,2=nan 2,3=1.5");
  CHECK(read_market("coordinate real symmetric", "2 2 2\n1 1 3\n2 1 4\n") == "2x2: 1,1=3 1,2=4 2,1=4");
  CHECK(read_market("coordinate integer skew-symmetric", "2 2 1\n2 1 4\n") == "2x2: 1,2=-4 2,1=4");
  CHECK(read_market("coordinate pattern symmetric", "2 2 2\n1 2\n2 2\n") == "2x2: 1,2=1 2,1=1 2,2=1");
  CHECK(read_market("array real general", "2 2\n1\n2\n0\n4\n") == "2x2: 1,1=1 2,1=2 2,2=4");
  CHECK(read_market("array real symmetric", "2 2\n1 2 3\n") == "2x2: 1,1=1 1,2=2 2,1=2 2,2=3");
  CHECK(read_market("array real skew-symmetric", "3 3\n1\n0\n3\n") == "3x3: 1,2=-1 2,1=1 2,3=-3 3,2=3");
  CHECK(read_market("coordinate real general", "0 0 0\n") == "0x0:");
  CHECK(MatrixReading("%MatrixMarket MATRIX Coordinate Real General \n1 1 1\n1.0e+00 1 2\n").result ==
        "1x1: 1,1=2");
}

TEST_CASE("a bad Matrix Market file gets its line and the cause", "[formats]") {
  const auto general = [](const std::string& body) { return read_market("coordinate real general", body); };
  CHECK_THAT(read_market("coordinate complex general", "1 1 0\n"), contains("line 1: the matrix is complex"));
  CHECK_THAT(read_market("coordinate real", "1 1 0\n"), contains("line 1: the banner needs five words"));
  CHECK_THAT(read_market("coordinate real odd", "1 1 0\n"), contains("line 1: the banner has \"odd\""));
  CHECK_THAT(read_market("coordinate real symmetric", "2 3 0\n"),
             contains("line 2: a symmetric matrix is square"));
  CHECK_THAT(read_market("coordinate pattern general", "1 1 1\n1 1 5\n"),
             contains("line 3: \"1 1 5\" is not"));
  CHECK_THAT(read_market("array real general", "1 2\n1\n"), contains("line 2: this size needs 2 entries"));
  CHECK_THAT(general("% only a remark\n"), contains("ends before the size"));
  CHECK_THAT(general("2 2\n"), contains("line 2: \"2 2\" is not the size"));
  CHECK_THAT(general("3000000000 2 0\n"), contains("line 2: \"3000000000\" is not a number of rows"));
  CHECK_THAT(general("2 2 2000000000\n1 1 1\n"), contains("the file ends after 1"));
  CHECK_THAT(general("2 2 1\n1 1 1\n2 2 1\n"), contains("line 4: this is one more than the 1 entry that"));
  CHECK_THAT(general("2 2 1\n0 1 1\n"),
             contains("line 3: \"0\" is not a row from 1 to 2; this format counts"));
  CHECK_THAT(general("2 2 1\n1 3 1\n"), contains("line 3: \"3\" is not a column from 1 to 2"));
  CHECK_THAT(general("2 2 1\n1 1\n"), contains("line 3: \"1 1\" is not a row, a column and a value"));
  CHECK_THAT(general("2 2 1\n1 1 1,234\n"), contains("line 3: \"1,234\" is not a number"));
  CHECK_THAT(MatrixReading("2 2\n1 1\n", {}, "m.mtx").result,
             contains("m.mtx, line 1: a Matrix Market file starts"));
}

TEST_CASE("what is doubtful in a Matrix Market file gets a note", "[formats]") {
  CHECK_THAT(MatrixReading(market("coordinate real symmetric", "2 2 2\n1 2 1\n2 1 1\n")).notes,
             contains("both sides of the diagonal"));
  CHECK_THAT(MatrixReading(market("coordinate real general", "1 1 1\n1 1 1e39\n")).notes,
             contains("line 3: a value is too large for f32"));
}

TEST_CASE("an algorithm for arrays gets a matrix, never its triplets", "[formats]") {
  CHECK(Reading(market("coordinate real symmetric", "2 2 2\n1 1 .5\n2 1 4\n")).result ==
        "f32 2x2: 0.5 4 4 0");
  CHECK(Reading(market("array integer general", "2 1\n7\n8\n"), {.form = Form::list}).result == "i32 2: 7 8");
  CHECK(Reading(market("coordinate pattern general", "1 2 1\n1 2\n")).result == "i32 1x2: 0 1");
  CHECK_THAT(Reading(market("coordinate real general", "100000 100000 0\n")).result,
             contains("past the limit"));
  CHECK_THAT(Reading("p edge 2 1\ne 1 2\n").result, contains("is a DIMACS file"));
}

TEST_CASE("DIMACS graphs are read, whatever number of edges they claim", "[formats]") {
  CHECK(MatrixReading("c a \"remark\np edge 4 99\ne 1 2\nc more\ne 2 1\ne 3 3\n").result ==
        "4x4: 1,2=1 2,1=1 3,3=1");
  CHECK_THAT(MatrixReading("p edge 4 3\ne 1 2\n").notes,
             contains("line 1: counts 3 edges, but the file has 1"));
  CHECK(MatrixReading("p edge 4 2\ne 1 2\n").notes.empty());
  const MatrixReading roads("p sp 2 1\na 2 1 803\n");
  CHECK(roads.result == "2x2: 2,1=1");
  CHECK_THAT(roads.notes, contains("line 2: weights are left out"));
  CHECK_THAT(MatrixReading("p col 2 1\ne 1 3\n").result, contains("line 2: \"3\" is not a node from 1 to 2"));
  CHECK_THAT(MatrixReading("p edge 2 1\ne 1\n").result, contains("line 2: \"e 1\" is not an edge"));
  CHECK_THAT(MatrixReading("p edge 2 1\np edge 2 1\n").result,
             contains("line 2: \"p edge 2 1\" is not an edge"));
  CHECK_THAT(MatrixReading("c lost\ne 1 2\n").result, contains("line 2: \"e 1 2\" is not \"p edge"));
  CHECK_THAT(MatrixReading("p cnf 2 1\n1 -2 0\n").result, contains("line 1: \"p cnf 2 1\" is not"));
}

TEST_CASE("an edge list's nodes are the ids that occur", "[formats]") {
  const std::string chain = "3x3: 3,2=1 5,3=1";
  CHECK(MatrixReading("# FromNodeId\tToNodeId\r\n5\t7\r\n3\t5\r\n3\t5\r\n").result == chain);
  CHECK(MatrixReading("source,target\n3,5\n5,7\n").result == chain);
  CHECK(MatrixReading("Target,Source\n5,3\n7,5\n").result == chain);
  CHECK(MatrixReading("Target,Source\n3,5\n5,7\n", {.columns = {"1", "2"}}).result == chain);
  CHECK(MatrixReading("% asym unweighted\n% 2 3 3\n3 5\n5 7\n").result == chain);
  CHECK(MatrixReading("3 5 {}\n5 7 {}\n").result == chain);
  CHECK(MatrixReading("3 5 0.5\n5 7 2\n", {.columns = {"1", "2"}}).result == chain);
  CHECK(MatrixReading(npy("<i2", "2, 2", {3, 5, 5, 7})).result == chain);
  CHECK(MatrixReading("9007199254740993 -1\n-1 9007199254740992\n").result ==
        "3x3: -1,2=1 9007199254740993,1=1");
  CHECK_THAT(MatrixReading("# Undirected graph\n1 2\n").notes,
             contains("line 1: calls the graph undirected"));
  CHECK(MatrixReading("# Undirected graph\n1 2\n2 1\n").notes.empty());
}

TEST_CASE("what is no edge list gets the cause", "[formats]") {
  CHECK_THAT(MatrixReading("1 2 0.5\n2 3 1\n").result, contains("this has 3; --columns 1,2"));
  CHECK_THAT(MatrixReading("1\n2\n").result, contains("this has 1"));
  CHECK_THAT(MatrixReading("1 2\n2 3.5\n").result, contains("line 2"));
  CHECK_THAT(MatrixReading("1 2\n2 3\n4\n").result, contains("line 3"));
  CHECK_THAT(MatrixReading("% bip unweighted\n1 1\n").result, contains("line 1: the graph is bipartite"));
  CHECK_THAT(MatrixReading(png(2, 8, 0, "ab")).result, contains("is an image"));
  CHECK_THAT(MatrixReading(gzipped("m.mtx" + std::string(252, '\0') + "ustar")).result,
             contains("tar archive"));
}

TEST_CASE("other numbers do not pass for edges", "[formats]") {
  const std::string named = "source,target,Weight\na,1,2\nb,3,4\n";
  CHECK_THAT(MatrixReading(named).result, contains("the column \"Weight\" would be read as nodes"));
  CHECK(MatrixReading(named, {.columns = {"2", "3"}}).result == "4x4: 1,2=1 3,4=1");
  CHECK_THAT(MatrixReading("id,u,v\n0,5,6\n").result,
             contains(R"(choose from "id", "u", "v" with --columns)"));
  CHECK_THAT(MatrixReading("1 1 0\n1 0 1\n0 1 0\n").result, contains("save it as Matrix Market"));
  CHECK_THAT(MatrixReading(npy("<i2", "2, 3", {0, 1, 2, 1, 2, 3})).result, contains("transpose it"));
  CHECK_THAT(MatrixReading("4 3\n1 2\n2 3\n3 4\n").notes, contains("if it counts the nodes and the edges"));
  CHECK(MatrixReading("4 3\n1 2\n2 3\n3 5\n").notes.empty());
  CHECK_THAT(MatrixReading("v 1 2 3\nv 4 5 6\n", {.columns = {"2", "3"}}).result, contains("is a mesh"));
  CHECK_THAT(MatrixReading("ply\nformat ascii 1.0\n").result, contains("is a mesh"));
  CHECK_THAT(MatrixReading("NAME: a\nTYPE: TSP\nDIMENSION: 1\nNODE_COORD_SECTION\n1 2 3\nEOF\n").result,
             contains("is a TSPLIB file"));
}

TEST_CASE("a graph reads the same in every format, order and spelling", "[formats]") {
  Index throws = 0;
  const auto below = [&](Index limit) { return static_cast<Index>(random_bits(1, throws++) % limit); };
  const auto one_of = [&](const std::vector<std::string>& choices) {
    return choices[below(std::ssize(choices))];
  };
  for (int round = 0; round < 300; ++round) {
    // A path through all nodes makes each occur in the edge list.
    const Index nodes = 2 + below(9);
    std::set<std::pair<Index, Index>> lower;
    for (Index node = 2; node <= nodes; ++node) lower.emplace(node, node - 1);
    for (Index extra = below(20); extra > 0; --extra) {
      const Index row = 1 + below(nodes);
      lower.emplace(row, 1 + below(row));
    }
    std::vector<std::pair<Index, Index>> edges;
    for (const auto& edge : lower) edges.insert(edges.begin() + below(std::ssize(edges) + 1), edge);

    const std::string gap = one_of({" ", "\t", "   "});
    const std::string end = one_of({"\n", "\r\n", "\r", " \n", "\n\n"});
    const std::string mark = one_of({"", "\xEF\xBB\xBF"});
    std::string as_market =
        fmt::format("{0}%%MatrixMarket matrix coordinate pattern symmetric{1}{2} {2} {3}{1}", mark, end,
                    nodes, edges.size());
    std::string as_dimacs = fmt::format("{0}c remark{1}p edge {2} 0{1}", mark, end, nodes);
    std::string as_list = mark;
    for (const auto& [from, to] : edges) {
      as_market += fmt::format("{}{}{}{}", from, gap, to, end);
      as_dimacs += fmt::format("e{0}{1}{0}{2}{3}", gap, to, from, end);
      as_list += fmt::format("{1}{0}{2}{3}{2}{0}{1}{3}", gap, from, to, end);
    }
    std::string expected = fmt::format("{0}x{0}:", nodes);
    for (Index row = 1; row <= nodes; ++row) {
      for (Index column = 1; column <= nodes; ++column) {
        if (lower.contains({row, column}) || lower.contains({column, row}))
          expected += fmt::format(" {},{}=1", row, column);
      }
    }
    for (const std::string& file : {as_market, as_dimacs, as_list}) {
      INFO(file);
      REQUIRE(MatrixReading(round % 2 == 0 ? file : gzipped(file)).result == expected);
    }
  }
}

}  // namespace
}  // namespace gpuduel::testing
