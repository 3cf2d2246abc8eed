// Other people's files and locales, through the commands.
#include <gpuduel/testing.hpp>

#include <cstdlib>
#include <locale>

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
  CHECK_THAT(command(gibbs + " --columns failures,hours").err, !contains("swapped.csv"));
  CHECK_THAT(command("run kmeans " + path + " --on cpu --k 1").err,
             contains(R"(read "hours", "failures" as points)"));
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
