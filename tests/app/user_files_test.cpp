// Other people's files and locales, through the commands.
#include <gpuduel/testing.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <locale>

#include "formats/made_files.hpp"
#include "support/command.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel::testing {
namespace {

TEST_CASE("gibbs refuses bad counts and exposures with their line", "[commands][formats]") {
  const TemporaryFolder folder;
  const std::map<std::string, std::string> causes{{"-1,2", "the count -1 is negative"},
                                                  {"2.5,2", "the count 2.5 is not a whole number"},
                                                  {"3,0", "the exposure 0 is not positive"},
                                                  {"3,-0.5", "the exposure -0.5 is not positive"}};
  for (const auto& [row, cause] : causes) {
    const std::string path =
        folder.write("rates.csv", "# pumps\nfailures,hours\n5,94.3\n\n1,15.7\n" + row + "\n4,2\n");
    const Outcome outcome = command("run gibbs " + path + " --on cpu");
    CHECK(outcome.code == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, contains("rates.csv, line 6: " + cause));
  }
}

TEST_CASE("a note says what each column is taken for", "[commands][formats]") {
  const TemporaryFolder folder;
  const std::string path = folder.write("swapped.csv", "hours,failures\n94,5\n15,1\n");
  const std::string gibbs = "run gibbs " + path + " --on cpu --iterations 10";
  CHECK_THAT(command(gibbs).err, contains(R"(read "hours", "failures" as counts, exposures)"));
  CHECK_THAT(command(gibbs + " --columns failures,hours").err,
             contains(R"(read "failures", "hours" as counts, exposures)"));
  CHECK_THAT(command("run kmeans " + path + " --on cpu --k 1").err,
             contains(R"(read "hours", "failures" as points)"));
}

/// `gpuduel run WORDS FILE...` on the CPU, with files of these contents that are called a, b and so on.
Outcome run_on_files(const std::string& words, const std::vector<std::string>& contents) {
  const TemporaryFolder folder;
  std::string line = "run " + words + " --on cpu";
  char name = 'a';
  for (const std::string& content : contents) line += " " + folder.write({name++}, content);
  Outcome outcome = command(line);
  const std::string prefix = folder.path("");
  for (std::size_t at = 0; (at = outcome.err.find(prefix)) != std::string::npos;)
    outcome.err.erase(at, prefix.size());
  return outcome;
}

TEST_CASE("one line tells what was read from each file", "[commands][formats]") {
  CHECK(run_on_files("reduce", {"1.5.\n2\n3\n"}).err ==
        "gpuduel: a: read \"1.5.\" as values: 2 rows of i32, header on line 1\n");
  CHECK(run_on_files("matmul", {"1 2\n", npy("|u1", "2, 1", {3, 4})}).err ==
        "gpuduel: a: read columns 1, 2 as a: 1 row of f32, no header\n"
        "gpuduel: b: read as b: 2 rows and 1 column of f32\n");
}

TEST_CASE("files from pandas and R give the right answer", "[commands][formats]") {
  const std::string rows = "1.5,3.25\n1,1,2.5,4.5\n2,2,10.25,20.5\n3,3,11.75,21.25\n";
  const std::string spaced = " x y\n0 1.5 3.25\n1 2.5 4.5\n2 10.25 20.5\n3 11.75 21.25\n";
  const std::vector<std::array<std::string, 3>> cases{
      {"reduce --op min --header", "0\n7\n8\n9\n", R"("value": 7)"},
      {"kmeans --k 1", ",Unnamed: 0,x,y\n0,0," + rows, "[[6.5, 12.375]]"},
      {"kmeans --k 1", spaced, "[[6.5, 12.375]]"},
      {"transpose", ",1,2\n1,5,6\n2,7,8\n", "[[5, 7], [6, 8]]"},
      {"reduce --columns x", "x\ty\n1\t1.5\t3.25\n2\t2.5\t4.5\n", R"("value": 4.0)"},
      {"reduce --skip-missing", "v\n1.5\n<NA>\n2.5\n", R"("value": 4.0)"},
      {"sort --indices", "t\n3000000001\n3000000000\n3000000002\n", "[1, 0, 2]"}};
  for (const auto& [words, content, answer] : cases)
    CHECK_THAT(run_on_files(words + " --json", {content}).out, contains(answer));

  CHECK_THAT(run_on_files("reduce --op min", {"0\n7\n8\n9\n"}).err, contains("a header from pandas"));
  const std::vector<std::array<std::string, 3>> refusals{
      {"reduce", "k,v\na,1\nb,2\nAll,3\n", "line 4: the last row, \"All\", seems to sum up"},
      {"reduce", R"({"v":{"0":1.5,"1":2.5,"2":4.0}})", "is JSON"},
      {"reduce --no-header", "1.5.\n2\n3\n", "line 1: \"1.5.\""},
      {"reduce --header --no-header", "1\n", "not both"}};
  for (const auto& [words, content, cause] : refusals) {
    const Outcome outcome = run_on_files(words, {content});
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, contains(cause));
  }
  check_refusal("run reduce --header", "need a file");
}

TEST_CASE("a row that one of two paired files lacks is skipped in both", "[commands][formats]") {
  const std::string gapped = "a\n1\nNA\n3\n4\n";
  const Outcome both = run_on_files("map --skip-missing", {gapped, "b\n10\n20\nNA\n40\n"});
  CHECK(both.out == "values: [11, 44]\n");
  CHECK_THAT(both.err, contains("b: rows with a missing value in another file are skipped, 1 in all") &&
                           contains("b: read \"b\" as b: 2 rows"));
  CHECK(run_on_files("map --skip-missing", {"a\n\n2\n3\n4\n\n", "10\n20\n\n40\n"}).out ==
        "values: [22, 44]\n");
  CHECK(run_on_files("map --skip-missing", {gapped, npy("|u1", "4,", {10, 20, 30, 40})}).out ==
        "values: [11, 33, 44]\n");
  CHECK_THAT(run_on_files("map --skip-missing", {gapped, "10\n30\n40\n"}).err,
             contains("a has 4 rows and b has 3"));
  CHECK_THAT(run_on_files("gibbs --skip-missing", {gapped, "1\n2\n-3\nNA\n"}).err,
             contains("b, line 3: the exposure -3"));
}

TEST_CASE("masses and conductivities stay with their rows when some are skipped", "[commands][formats]") {
  const TemporaryFolder folder;
  const std::string nbody = "nbody --skip-missing --masses " + folder.write("m", "m\n1\n2\nNA\n4\n");
  CHECK_THAT(run_on_files(nbody, {"x,y\n0,0\n1,NA\n3,0\n2,0\n"}).out, contains("field:\n  2 0\n  -0.5 0\n"));
  const std::string heat =
      "implicit-heat --skip-missing --rate 1 --conductivity " + folder.write("k", "0,0\n0,NA\n1,1\n");
  CHECK(run_on_files(heat, {"9,NA\n7,8\n0,3\n"}).out == "grid: [[1, 2]]\n");
}

TEST_CASE("an option's file is neither empty nor chosen from", "[commands][formats]") {
  const TemporaryFolder folder;
  const std::string stars = "x,y,m\n0,0,1\n1,0,2\n";
  const std::string nbody = "nbody --columns x,y --masses ";
  CHECK_THAT(run_on_files(nbody + folder.write("m", "m\n"), {stars}).err,
             contains("has no values for --masses"));
  CHECK_THAT(run_on_files(nbody + folder.write("stars", stars), {stars}).err,
             contains("does not apply to --masses"));
  // Each kind of file that advises --columns.
  for (const std::string& file :
       {zipped({{"a.npy", npy("<f4", "1,", {1})}, {"b.npy", npy("<f4", "1,", {1})}}),
        std::string("ply\nformat ascii 1.0\nelement vertex 1\nproperty float m\nend_header\n1\n"),
        std::string("v 0 0 0\nv 1 1 1\n")}) {
    CHECK_THAT(run_on_files(nbody + folder.write("other", file), {stars}).err,
               contains("with --columns. That does not apply to --masses"));
  }
}

TEST_CASE("an --init with no rows leaves the starts to be drawn", "[commands][formats][kmeans]") {
  const TemporaryFolder folder;
  const std::string points = "x,y\n0,0\n1,0\n8,9\n";
  const std::string header = GENERATE("x,y\n", "y,x\n", "z\n");
  const auto outcome = run_on_files("kmeans --k 2 --init " + folder.write("centres", header), {points});
  CHECK_THAT(outcome.out, contains("inertia: 0.5"));
  CHECK(outcome.out == run_on_files("kmeans --k 2", {points}).out);
  CHECK_THAT(outcome.err, contains("has no values for --init, so that option has no effect"));
}

TEST_CASE("bodies that only rounding brings together get a warning", "[commands][formats]") {
  CHECK_THAT(run_on_files("nbody", {"0,0\n1e9,0\n1,0\n"}).err, contains("such as 0 and 2, are too close"));
  CHECK_THAT(run_on_files("nbody", {"0,0\n1e9,0\n0,0\n"}).err, !contains("warning"));
}

TEST_CASE("links are never renumbered by skipping one", "[commands][formats]") {
  CHECK_THAT(run_on_files("list-rank --skip-missing", {"parent\nNA\n0\n0\n"}).err,
             contains("write -1 for a root"));
}

TEST_CASE("one of a thing is not in the plural", "[commands][formats]") {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  CHECK_THAT(run_on_files("spmv", {banner + "1 1 1\n1 1 2\n"}).out, contains("matrix, 1 entry\n"));
  CHECK_THAT(run_on_files("spmv", {banner + "1 1 1\n"}).err, contains("needs 1 entry,"));
  CHECK_THAT(run_on_files("bfs", {banner + "1 2 0\n"}).err, contains("1 row and 2 columns"));
  CHECK_THAT(run_on_files("kmeans --k 2", {"x,y\n1,2\n"}).err, contains("the 1 point;"));
}

TEST_CASE("blank lines that shift two paired files get a warning", "[commands][formats]") {
  const std::string gapped = "a\n1\n\n3\n4\n";
  CHECK_THAT(run_on_files("map", {gapped, "b\n10\n20\n\n40\n"}).err,
             contains("warning: line 4 of ") && contains("is paired with line 3 of "));
  CHECK_THAT(run_on_files("map", {gapped, "10\n\n30\n40\n"}).err, !contains("warning"));
}

TEST_CASE("two tables with the same names are matched by name", "[commands][formats]") {
  const std::vector<std::string> files{"latitude,longitude\n10,100\n20,140\n15,120\n",
                                       "Longitude,Latitude\n100,10\n140,20\n120,15\n"};
  const Outcome matched = run_on_files("hausdorff", files);
  CHECK_THAT(matched.out, contains("value: 0\n"));
  CHECK_THAT(matched.err,
             contains("b: its columns are taken in the order that they have in a") && !contains("warning"));
  CHECK_THAT(run_on_files("hausdorff --columns 1,2", files).out, contains("value: 152.6"));
}

TEST_CASE("points are in 3D only if an option or a mesh says so", "[commands][formats]") {
  const std::string table = "x,y,z\n0,0,0\n3,4,12\n";
  const std::string mesh = "v 0 0 0\nv 3 4 12\nl 1 2\n";
  const auto value_of = [](const std::string& words, const std::vector<std::string>& files) {
    const Outcome outcome = run_on_files(words, files);
    const std::size_t at = outcome.out.find("value: ");
    return at == std::string::npos ? -1 : std::round(std::stod(outcome.out.substr(at + 7)));
  };
  CHECK_THAT(run_on_files("diameter", {table}).err,
             contains("needs 2 numeric columns, not 3") && contains("--dimensions 3"));
  CHECK(value_of("diameter --dimensions 3", {table}) == 13);
  CHECK(value_of("diameter --columns x,y,z", {table}) == 13);
  CHECK(value_of("diameter --columns x,y", {table}) == 5);
  CHECK(value_of("diameter", {mesh}) == 13);
  CHECK(value_of("diameter --columns 2,3", {mesh}) == 5);
  CHECK(value_of("hausdorff", {"z,y,x\n12,4,3\n", mesh}) == 13);
  CHECK(value_of("enclosing-ball --bounds 3,4,12,4,5,13", {mesh}) == 13);
  CHECK_THAT(run_on_files("diameter --dimensions 2", {mesh}).err, contains("needs 2 numeric columns, not 3"));
  CHECK_THAT(run_on_files("hausdorff", {mesh, "1,2\n"}).err,
             contains("b: hausdorff needs 3 numeric columns, not 2"));
  CHECK_THAT(run_on_files("diameter", {mesh + "v 1 inf 1\n"}).err,
             contains("a, line 4: inf is not a finite"));
}

TEST_CASE("a distance below what floats resolve gets a warning", "[commands][formats]") {
  const std::string survey = "x,y\n500000.5,4000000.5\n4400000.5,7900000.5\n";
  const std::string moved = "x,y\n500000.53,4000000.54\n4400000.53,7900000.54\n";
  CHECK_THAT(run_on_files("hausdorff", {survey, moved}).err, contains("warning") && contains("up to 0.05"));
  CHECK_THAT(run_on_files("hausdorff", {moved, moved}).err, !contains("warning"));
  CHECK_THAT(run_on_files("hausdorff", {moved, "0,0\n"}).err, !contains("warning"));
}

TEST_CASE("outputs appear together or not at all, and never over an input", "[commands][formats]") {
  const TemporaryFolder folder;
  const std::string keys = folder.write("keys.csv", "2\n1\n");
  const std::string sort = "run sort " + keys + " --on cpu -o ";
  std::filesystem::create_symlink(keys, folder.path("link.csv"));
  check_refusal(sort + keys, "-o would replace the input");
  check_refusal(sort + folder.path("link.csv"), "-o would replace the input");
  check_refusal("run kmeans --init " + keys + " -o " + keys, "-o would replace the input");
  CHECK(folder.read("keys.csv") == "2\n1\n");

  const std::string sorted = folder.write("sorted.csv", "before");
  const std::string indices = "indices=" + folder.path("indices.csv");
  CHECK(command(sort + sorted + " -o " + indices).code == 2);
  CHECK(command(sort + indices + " -o " + sorted).code == 2);
  CHECK(folder.read("sorted.csv") == "before");
  CHECK(folder.file_count() == 3);
  CHECK(command(sort + sorted + " -o " + indices + " --indices").code == 0);
  CHECK(folder.read("sorted.csv") + folder.read("indices.csv") == "1\n2\n1\n0\n");
}

TEST_CASE("an array on standard output has it to itself", "[commands][formats]") {
  const TemporaryFolder folder;
  std::fflush(stdout);
  const int real_output = dup(STDOUT_FILENO);
  const int file = creat(folder.path("out").c_str(), 0600);
  dup2(file, STDOUT_FILENO);
  const Outcome outcome = run_on_files("sort -o /dev/stdout", {"2\n1\n"});
  dup2(real_output, STDOUT_FILENO);
  close(real_output);
  close(file);
  CHECK(folder.read("out") == "1\n2\n");
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, contains("keys: [1, 2]"));
}

TEST_CASE("no file serves twice", "[commands][formats]") {
  const TemporaryFolder folder;
  const Outcome outcome = command("run kmeans --on cpu -o labels=" + folder.path("a.csv") +
                                  " -o centres=" + folder.path("./a.csv"));
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, contains("a.csv is named twice"));
  CHECK(folder.file_count() == 0);
  CHECK_THAT(command("run matmul - -").err, contains("standard input can be only one"));
}

/// Makes C and C++ write 1.234,5 while it lives, as a German host program would.
class GermanLocale {
 public:
  GermanLocale() {
    // Few machines have the locale, but most can compile it.
    const std::string compile = "localedef -i de_DE -f ISO-8859-1 " + folder_.path("de_DE");
    // NOLINTNEXTLINE(bugprone-command-processor)
    if (std::system(compile.c_str()) != 0) skip("localedef failed; Debian's locales package has its sources");
    setenv("LOCPATH", folder_.root().c_str(), 1);
    std::locale::global(std::locale("de_DE"));
    unsetenv("LOCPATH");
  }
  GermanLocale(const GermanLocale&) = delete;
  GermanLocale& operator=(const GermanLocale&) = delete;
  ~GermanLocale() { std::locale::global(std::locale::classic()); }

 private:
  TemporaryFolder folder_;
};

/// What some commands print and save. Each opens the device anew, and so makes its shaders anew.
std::vector<std::string> transcript(const std::string& on) {
  const TemporaryFolder folder;
  const std::string plate = folder.write("plate.csv", "1234.5,0.1\n-2e-3,1000000\n");
  const std::vector<std::string> commands{
      "run heat " + plate + " --ax 0.125 --steps 1000 --json -o " + folder.path("out.csv") + " --on " + on,
      "trace reduce --size 1500 --on " + on,
      "run voronoi --size 3 --grid 1024x2 --bounds 0,0.25,1.5,0.75 --on " + on, "run heat --help",
      "list --json"};
  std::vector<std::string> texts;
  for (const std::string& words : commands) {
    const Outcome outcome = command(words);
    INFO(words << ": " << outcome.err);
    CHECK(outcome.code == 0);
    texts.push_back(outcome.out);
  }
  texts.push_back(folder.read("out.csv"));
  return texts;
}

void check_locale(const std::string& on) {
  backend(on);
  std::vector<std::string> german;
  {
    const GermanLocale locale;
    REQUIRE(std::to_string(1.5) == "1,500000");
    german = transcript(on);
  }
  CHECK(german == transcript(on));
}

GPUDUEL_TEST("a host program's locale changes nothing on gl", "[formats][gl]") { check_locale("gl"); }
GPUDUEL_TEST("a host program's locale changes nothing on cuda", "[formats][cuda]") { check_locale("cuda"); }

}  // namespace
}  // namespace gpuduel::testing
