#include <gpuduel/testing.hpp>

#include "formats/made_files.hpp"
#include "formats/reading.hpp"

namespace gpuduel::testing {
namespace {

using namespace std::string_literals;

constexpr const char* two_vertices = "f32 2x3: 1 2 3 4 5 6";

std::string ply_file(const std::string& format, const std::string& records, const std::string& more = "") {
  return "ply\nformat " + format +
         " 1.0\ncomment end_header\nelement vertex 2\nproperty uchar red\nproperty char x\nproperty short "
         "y\nproperty uint8 z\n" +
         more + "end_header\n" + records;
}

TEST_CASE("an OBJ file gives its vertices and nothing else", "[formats]") {
  const std::string file = GENERATE(
      "v 1 2 3\nv 4 5 6"s,
      "# made by hand\nmtllib a b.mtl\no one\nv 1 2 3\nvt 0 1\nvn 0 0 1\nv 4 5 6\nf 1 2 2\nl 1 2\n"s,
      "\xEF\xBB\xBF"
      "v  1 2 3 1.0\r\n\r\n\tv\t4e0 +5 6. # last\r\n"s,
      "v 1 2 3 0.5 0.5 0.5\nv 4 5 6\n"s, "v 1 \\\n2 3\nf 1 \\\n 2 2\nmtllib C:\\models\\\nv 4 5\\\n6\n"s,
      gzipped("v 1 2 3\nv 4 5 6\nf 1 2 1\n"));
  const Reading reading(file);
  CHECK(reading.result == two_vertices);
  CHECK(reading.notes.empty());
}

TEST_CASE("an OBJ file's columns are numbered as a table's", "[formats]") {
  const std::string file = "v 1 2 3 7 8 9\nv 4 5 6 7 8 9\nf 1 2 2\n";
  CHECK(Reading(file, {.columns = {"2", "4"}}).result == "f32 2x2: 1 3 4 6");
  CHECK(Reading(file, {.columns = {"Z", "7"}}).result == "f32 2x2: 3 9 6 9");
  CHECK(Reading(file, {.columns = {"y"}}).result == "f32 2: 2 5");
  CHECK_THAT(Reading(file, {.columns = {"1", "2"}}).result, contains("the numbers 2 to 4"));
  CHECK_THAT(Reading(file, {.form = Form::list}).result, contains("one column is needed"));
}

TEST_CASE("a table with letters for labels is no OBJ file, unless it has the name", "[formats]") {
  CHECK(Reading("v 1 2 3\nw 4 5 6\n").result == "i32 2x3: 1 2 3 4 5 6");
  CHECK(Reading("v 1 2\nf 3 4\n").result == "i32 2x2: 1 2 3 4");
  CHECK(Reading("v t s\n1 2 3\n").result == "i32 1x3: 1 2 3");
  std::string notes;
  const ReadOptions options{.on_note = [&](const std::string& note) { notes += note; }};
  const auto named = [&](const std::string& file) {
    return spelled_out(formats::decode(file, {"a.OBJ", options}).array);
  };
  CHECK(named("Exported today\nv 1 2 3\nv 4 5 6\nf 1 2 2\n") == two_vertices);
  CHECK_THAT(notes, contains("line 1: \"Exported today\" is no OBJ statement"));
  CHECK(named("v 1 2\nv 3 4\nl 1 2\n") == "f32 2x2: 1 2 3 4");
  CHECK_THROWS_WITH(named("v 1 2\nv 4 5 6\n"), contains("line 2: \"v 4 5 6\" has more numbers"));
  CHECK_THROWS_WITH(named("f 1 2 3\n"), contains("no vertices"));
}

TEST_CASE("a bad vertex is an error that names its line", "[formats]") {
  CHECK_THAT(Reading("v 1 2 3\nv 4 5\n").result, contains("line 2: \"v 4 5\" has fewer numbers"));
  CHECK_THAT(Reading("v 1 2 3\n\nv 4 1.#QNAN 6\n").result, contains("line 3: \"1.#QNAN\" is not a number"));
  CHECK_THAT(Reading("v 1 2 3\nv 4 5 6 v 7 8 9\n").result, contains("line 2"));
  CHECK_THAT(Reading("v 1 2 3\nv 4 5 1e999\n").result, contains("line 2: \"1e999\" does not fit"));
  CHECK_THAT(Reading("v 1.5 2 3\nv 1,234 5 6\n").result,
             contains("line 2: \"1,234\" has another decimal mark"));
}

TEST_CASE("a mesh may have decimal commas, and vertices that are skipped", "[formats]") {
  const Reading commas("v 1,5 2 -3,25\n");
  CHECK(commas.result == "f32 1x3: 1.5 2 -3.25");
  CHECK_THAT(commas.notes, contains("decimal mark"));
  const Reading skipping("v 1 2 3\nv nan nan nan\nv 4 5 6\n", {.skip_missing = true});
  CHECK(skipping.result == two_vertices);
  CHECK_THAT(skipping.notes, contains("skipped, 1 in all"));
}

TEST_CASE("a PLY file gives x, y and z, wherever they stand", "[formats]") {
  const std::string faces =
      "element empty 99999999999999\nelement face 1\nproperty list uchar int vertex_indices\n";
  CHECK(Reading(ply_file("ascii", "9 1 2 3\n9 4 5 6\n1 0\n", faces)).result == two_vertices);
  // The first byte of the records is a line end.
  CHECK(Reading(ply_file("binary_little_endian", "\n\1\2\0\3\r\4\5\0\6\1abcd"s, faces)).result ==
        two_vertices);
  CHECK(Reading(ply_file("binary_big_endian", "\n\xFF\xFF\xFE\xFF\r\4\1\0\6"s)).result ==
        "f32 2x3: -1 -2 255 4 256 6");
  CHECK(Reading(ply_file("ascii", "9 1 2 3\n8 4 5 6\n"), {.columns = {"RED", "4"}}).result ==
        "f32 2x2: 9 3 8 6");
  CHECK(Reading("ply\nformat binary_big_endian 1.0\nelement camera 1\nproperty list uchar uchar "
                "name\nelement vertex 1\n"
                "property double y\nproperty float x\nend_header\n\2ab" +
                big_endian(0x4000'0000'0000'0000, 8) + big_endian(0x3F80'0000, 4))
            .result == "f32 1x2: 1 2");
  CHECK(Reading("ply\n3\n4\n").result == "i32 2: 3 4");
}

TEST_CASE("a PLY file that disagrees with its header is refused", "[formats]") {
  const auto error = [](const std::string& file) { return Reading(file).result; };
  CHECK_THAT(error(ply_file("ascii", "9 1 2 3\n")), contains("ends after 1 of the 2 records of \"vertex\""));
  CHECK_THAT(error(ply_file("ascii", "9 1 2 3\n9 4 5 6\n9 7 8 9\n")),
             contains("line 12: \"9 7 8 9\" follows the last"));
  CHECK_THAT(error(ply_file("ascii", "9 1 2 3\n4 5 6\n")),
             contains("line 11: \"4 5 6\" does not have the numbers"));
  CHECK_THAT(error(ply_file("binary_big_endian", "123456789")), contains("cut short"));
  CHECK_THAT(error(ply_file("binary_big_endian", "12\r\n4567890")), contains("as if it were text"));
  CHECK_THAT(
      error(ply_file("binary_big_endian", "1234567890\xFF", "element face 1\nproperty list char int v\n")),
      contains("1 record of \"face\""));
  CHECK_THAT(error(ply_file("binary", "")), contains("line 2: \"binary\" is not ascii"));
  CHECK_THAT(error(ply_file("ascii", "", "property real w\n")),
             contains("line 9: \"real\" is not a PLY type"));
  CHECK_THAT(error(ply_file("ascii", "", "element face -1\n")), contains("element NAME COUNT"));
  CHECK_THAT(error("ply\nformat ascii 1.0\n"), contains("no end_header"));
  CHECK_THAT(error("ply\nformat ascii 1.0\nend_header\n"), contains("no element \"vertex\""));
  CHECK_THAT(error("ply\nformat ascii 1.0\nelement vertex 0\nproperty float u\nend_header\n"),
             contains("no x; choose from \"u\""));
}

TEST_CASE("meshes of other formats are refused by name", "[formats]") {
  CHECK_THAT(Reading("OFF\n# a cloud\n2 0 0\n1 2 3\n4 5 6\n").result, contains("is an OFF mesh"));
  CHECK_THAT(Reading("solid part\n facet normal 0 0 1\n").result, contains("is an STL mesh"));
  CHECK(Reading("OFF\n1\n2\n").result == "i32 2: 1 2");
}

GPUDUEL_TEST("real meshes have their known numbers of vertices", "[formats][data]") {
  const Array<double> spot = read_array<double>(data_file("spot.obj"));
  CHECK(spot.shape() == Shape{2930, 3});
  CHECK(spot(1, 2) == 0.881192);
  CHECK(read_array(data_file("fuze.ply")).shape() == Shape{502, 3});
}

}  // namespace
}  // namespace gpuduel::testing
