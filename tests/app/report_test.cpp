// `report`. page_test.sh opens its page in a browser.
#include <algorithm>
#include <limits>

#include "app/report/markup.hpp"
#include "core/planted.hpp"
#include "core/printable.hpp"
#include "support/command.hpp"
#include "support/sample_results.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel {
namespace {

using testing::command;
using testing::contains;
using testing::sample_results;
using testing::TemporaryFolder;

std::string report_of(const std::vector<Results>& all, const std::string& ending,
                      const std::string& options = "") {
  const TemporaryFolder folder;
  std::string words = "report";
  char name = 'a';
  for (const Results& results : all)
    words += " " + folder.write(name++ + std::string(".json"), to_json(results));
  const testing::Outcome outcome = command(words + " -o " + folder.path("out." + ending) + options);
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  return folder.read("out." + ending);
}

bool is_in_order(const std::string& text, const std::vector<std::string>& parts) {
  std::size_t at = 0;
  for (const std::string& part : parts) at = text.find(part, at);
  return at != std::string::npos;
}

TEST_CASE("the page goes from the verdict through each algorithm to the provenance", "[report]") {
  const std::string page = report_of({sample_results()}, "html");
  CHECK(is_in_order(page, {"12 of 12", "<table>", "Speed-ups: textbook", "Speed-ups: tuned", "id=\"on-heat\"",
                           "Time against size", "Roofline", "already at 1024²", "data:image/png;base64,",
                           "Values that differ: 3, by up to 0.5", "step.frag", "step.cu",
                           "id=\"on-transpose\"", "<h2>Method", "driver 580", "-O3"}));
  CHECK_THAT(page,
             contains(R"(<span class="model">gl_FragCoord</span>.x &lt; <span class="number">1.5</span>)") &&
                 contains(R"(<span class="comment">// A &lt;b&gt;remark&lt;/b&gt;.</span>)"));
  // The kernel stands beside the shader without its host code, which is among the whole files.
  CHECK(is_in_order(page, {"counter-reset: line 2", "/// One step.", "Every source file", "HostJob"}));
  CHECK(page.find("HostJob") > page.find("Every source file"));
}

TEST_CASE("a variant's part of a shared file stands beside its shader", "[report]") {
  Results results = sample_results();
  results.comparisons.resize(1);
  results.comparisons[0].results[4].sources = {"step.cu"};
  results.sources["step.cu"] =
      "// Textbook: plain.\n\n__global__ void one() {\n}\n\nclass OneJob {\n};\n\n"
      "// Tuned: quick.\n\n__global__ void two() {\n}\n\nclass TwoJob {\n};\n";
  const std::string page = report_of({results}, "html");
  CHECK(is_in_order(
      page, {"The textbook shader", " one()", "The tuned shader", "line 8", " two()", "Every source"}));
  CHECK(page.find(" two()") > page.find("The tuned shader"));
  CHECK(page.find("Job") > page.find("Every source"));
}

TEST_CASE("a variant's own file shows all of its kernels, whatever its comments", "[report]") {
  Results results = sample_results();
  results.comparisons.resize(1);
  results.comparisons[0].results[4].sources = {"heat/tuned.cu", "step.cu"};
  results.sources["heat/tuned.cu"] =
      "// Tuned: quick.\n\n__global__ void one() {\n}\n\n// Note: then this.\n__global__ void two() {\n}\n\n"
      "class TunedJob {\n};\n";
  CHECK(is_in_order(report_of({results}, "html"),
                    {"The tuned shader", "heat/tuned.cu", " one()", " two()", "Every source", "TunedJob"}));
}

TEST_CASE("compare writes the page itself", "[report]") {
  const TemporaryFolder folder;
  REQUIRE(
      command("compare --on gl,cuda --budget 0 --html " + folder.path("r.html"), planted::registry()).code ==
      0);
  CHECK_THAT(folder.read("r.html"),
             contains("id=\"on-negate\"") && contains("2 of 2") && !contains("interrupted"));
}

TEST_CASE("the page folds each algorithm, unless it is alone or has a wrong result", "[report]") {
  const std::string open = "<details class=\"chapter\" open><summary>";
  Results results = sample_results();
  CHECK_THAT(report_of({results}, "html"), !contains(open));
  CHECK_THAT(report_of({results}, "html", " --algorithm heat"), contains(open + "heat"));
  results.comparisons[0].results[1].status = Status::differs;
  CHECK_THAT(report_of({results}, "html"), contains(open + "heat") && !contains(open + "transpose"));
}

TEST_CASE("the tables set textbook beside tuned, with both estimates of the model's factor", "[report]") {
  CHECK_THAT(
      report_of({testing::with_wide(sample_results(), 1.5)}, "md"),
      contains("| heat (8192²) | identical | 800 | 16.0 | **50.0×** (±3%) | 33.7× "
               "| 240 | 2.00 | **120×** (±3%) | 24.8× | 1.50–6.00× (±3%) | 1800 |\n") &&
          contains("| heat (8192²) | 6.00× (±3%) | 1.50× (±3%) | 20.0× (±3%) |\n") &&
          contains("both on 4 multiprocessors |  |  | **6.00×** (±3%) | 6.00–6.00×; GL wins 0 of 2 |") &&
          contains("not built for graphics") && contains("about 4 of this GPU's 132") &&
          contains("† The arrays fit in the GPU's cache"));
}

TEST_CASE("a view has one pair, or the times with transfers", "[report]") {
  const Results results = sample_results();
  CHECK_THAT(report_of({results}, "md", " --pair textbook"), contains("**50.0×**") && !contains("120×"));
  CHECK_THAT(report_of({results}, "md", " --pair tuned --with-transfers"),
             contains("| heat (8192²) | identical | 248 | 10.0 | **24.8×** | 1800 |\n") && !contains("120×"));
  CHECK_THAT(report_of({results}, "svg", " --pair textbook --with-transfers"),
             contains(">33.7×<") && !contains("50.0×") && !contains("tuned"));
  CHECK_THAT(report_of({results}, "svg", " --figure scaling --pair tuned"),
             contains(">gl/tuned<") && !contains("textbook"));
}

TEST_CASE("a report runs along a swept option", "[report]") {
  Results results = sample_results();
  results.comparisons.erase(results.comparisons.begin(), results.comparisons.begin() + 2);
  for (const int steps : {100, 9, 20}) {
    for (const std::string boundary : {"fixed", "insulated"}) {
      results.comparisons.push_back(testing::sample_comparison("heat", 64, steps));
      results.comparisons.back().workload.options = {{"steps", std::to_string(steps)},
                                                     {"boundary", boundary}};
    }
  }
  CHECK(is_in_order(report_of({results}, "svg", " --x steps"),
                    {">heat 64², boundary fixed<", ">9<", ">20<", ">100<", ">steps (logarithmic)<",
                     ">heat 64², boundary insulated<"}));
  CHECK(is_in_order(report_of({results}, "svg", " --x boundary"),
                    {">heat 64², steps 100<", ">fixed<", ">insulated<"}));
  CHECK(is_in_order(report_of({results}, "md", " --x steps"),
                    {"| transpose (4096²)", "| heat (64², boundary fixed, steps 100)", "| steps |",
                     "| 9 | identical | 3600 |", "| 20 |", "| 100 |"}));
}

TEST_CASE("the CSV keeps its columns, and has one for each option", "[report]") {
  Results results = testing::with_wide(sample_results(), 1.5);
  results.comparisons[2].workload.options = {{"scale", "-2"}, {"seed", "-x"}};
  const std::string csv = report_of({results}, "csv");
  CHECK(std::ranges::count(csv, '\n') == 19);
  CHECK(csv.starts_with("file,device,algorithm,size,"));
  CHECK_THAT(
      csv, contains(R"("a.json","Card A","heat","8192x8192",67108864,"f32","steps=8","uniform",7,"","",)"
                    R"("cuda/tuned","identical",2,1.98,2.02,12,7,5,3,8,4096,268435456,268435456,4831838208,)"
                    R"(0.25,false,false,40,120,6,20,"",,"cold",120,117.6)"));
  CHECK_THAT(csv, contains("model_least,model_most,bottleneck,\"scale\",\"option_seed\",\"steps\"\n") &&
                      contains(",1.5,6,,,,8\n") && contains(",-2,\"'-x\",\n"));
}

TEST_CASE("LaTeX tables spell out every sign, and keep names text", "[report]") {
  const std::string latex = report_of({sample_results("a_b & 5% {\\x} é漢")}, "tex");
  CHECK_THAT(latex, contains(R"(\textbf{120$\times$} {\scriptsize $\pm$3\%})") &&
                        contains(R"(heat {\scriptsize 8192$^2$})") &&
                        contains(R"(a\_b \& 5\% \{\textbackslash{}x\} é{[}U+6F22{]})"));
  CHECK(std::ranges::all_of(report_of({sample_results()}, "tex", " --algorithm heat"),
                            [](unsigned char byte) { return byte < 0x80; }));
}

TEST_CASE("a report shows no speed-up that was not earned", "[report]") {
  Results wrong = sample_results();
  wrong.is_complete = false;
  wrong.comparisons[0].results[2].status = Status::differs;
  wrong.comparisons[0].results[2].reason = "1 of 9 values differ";
  CHECK_THAT(report_of({wrong}, "md"), contains("| **differs** | †\u00A00.0100 |  |  |  |") &&
                                           contains("11 of 12") && contains("1 of 9 values") &&
                                           contains("interrupted"));

  Results apart = sample_results();
  apart.backends[1].device->kind = DeviceKind::software;
  CHECK_THAT(report_of({apart}, "html"),
             contains("no speed-up to show: gl runs on the CPU") && !contains("120×"));
  CHECK_THAT(report_of({apart}, "svg"), contains("<title>Time on each backend"));

  Results unheld = sample_results();
  unheld.equal_share = EqualShare{4, 132, 0, "the driver is too old"};
  for (Comparison& comparison : unheld.comparisons) comparison.results[4].equal_share.reset();
  CHECK_THAT(report_of({unheld}, "html"), contains("cannot be held to as many: the driver is too old") &&
                                              contains("120×") && !contains("6.00×") &&
                                              !contains(">Hardware<"));
}

TEST_CASE("a report says where another variant stands in for a tuned one", "[report]") {
  Results results = sample_results();
  CHECK_THAT(report_of({results}, "html"), !contains("over cuda/"));
  results.comparisons[2].results[2].status = Status::skipped;
  CHECK_THAT(report_of({results}, "md"), contains("the time of gl/textbook over cuda/tuned for transpose."));
  CHECK_THAT(report_of({results}, "svg"), contains(">gl/textbook over cuda/tuned<"));
}

TEST_CASE("merged files put the same work on different cards side by side", "[report]") {
  CHECK(is_in_order(report_of({sample_results(), sample_results("Card B")}, "md"),
                    {"| heat (8192², Card A)", "| heat (8192², Card B)", "| transpose (4096², Card A)",
                     "Provenance of Card A", "Provenance of Card B"}));
  Results other_steps = sample_results();
  other_steps.comparisons[2].workload.options["steps"] = "9";
  CHECK_THAT(report_of({sample_results(), other_steps}, "md"),
             contains("| heat (8192², b.json)") && contains("| transpose (4096², b.json, steps 9)"));
}

TEST_CASE("a figure is chosen by its kind and its algorithms", "[report]") {
  CHECK_THAT(report_of({sample_results()}, "svg"),
             contains(">6.00×<") && contains(">120×<") && contains(">50.0×<") && contains(">transpose<"));
  CHECK_THAT(report_of({sample_results()}, "svg", " --algorithm heat"), !contains("transpose"));
  CHECK_THAT(report_of({sample_results()}, "svg", " --figure scaling"),
             contains(">heat<") && contains(">100M<"));
  CHECK_THAT(report_of({sample_results()}, "svg", " --figure roofline"),
             contains("cuda: 3 TB/s, 60 TFLOP/s"));
  CHECK_THAT(report_of({sample_results()}, "svg", " --figure variants"),
             contains(">800 ms<") && contains(">transpose 4096²<"));
}

TEST_CASE("a refused report changes no file", "[report]") {
  const TemporaryFolder folder;
  const std::string results = folder.write("r.json", to_json(sample_results()));
  const std::string start = "report " + results + " -o " + folder.write("old.md", "old") + " ";
  const auto refusal = [&](const std::string& rest) {
    const testing::Outcome outcome = command(start + rest);
    CHECK(outcome.code == 2);
    CHECK(folder.read("old.md") == "old");
    return outcome.err;
  };
  CHECK_THAT(refusal("-o " + folder.path("r.pdf")), contains("must end in .html"));
  CHECK_THAT(refusal("-o " + folder.path("no/r.csv")), contains("cannot be written"));
  CHECK_THAT(refusal(folder.write("cut.json", "{\"format\": 1, ")),
             contains("cut.json: the JSON is cut short"));
  CHECK_THAT(refusal(results), contains("named twice"));
  CHECK_THAT(refusal("--algorithm sort"), contains("only heat, transpose"));
  CHECK_THAT(refusal("--x steps"), contains("no sweep of 'steps'; try size"));
  CHECK_THAT(refusal("--pair best"), contains("textbook"));
  CHECK_THAT(refusal("--figure times"), contains("ends in .svg"));
  CHECK_THAT(refusal("--algorithm transpose --figure scaling -o " + folder.path("r.svg")),
             contains("several sizes"));
  CHECK(folder.file_count() == 3);
}

TEST_CASE("empty and absurd results still make a report", "[report]") {
  CHECK_THAT(report_of({Results{}}, "html"), contains("0 of 0"));
  for (const double number :
       {0.0, std::numeric_limits<double>::denorm_min(), std::numeric_limits<double>::max()}) {
    Results results = sample_results();
    results.comparisons[1].results[4].compute = {number, number, number};
    results.comparisons[1].workload.work.operations = number;
    results.backends[1].ceilings = {number, number, number, number};
    // A coordinate follows a quote, a space or a path's letter.
    CHECK_THAT(report_of({results}, "html"),
               !contains("\"nan") && !contains("Mnan") && !contains("Lnan") && !contains("Minf"));
  }
}

TEST_CASE("names stay text in every format", "[report]") {
  const std::string name = "=<i>[a](b)|\"\n";
  Results results = sample_results(name);
  results.provenance = {name, name, name, name, name, name, name};
  results.sources[name] = name;
  for (Comparison& comparison : results.comparisons) {
    Workload& workload = comparison.workload;
    workload.algorithm += name;
    workload.size += name;
    workload.files = workload.columns = {name};
    workload.arguments.push_back(name);
    workload.options[name] = name;
    comparison.results[1].sources = comparison.results[1].notes = {name};
    comparison.results[1].idea = comparison.results[1].reason = name;
    comparison.results.push_back(testing::passed_in(fmt::format("{0}/{0}", name), 1));
  }
  for (const std::string figure : {"speed-up", "times", "variants", "scaling", "roofline"})
    CHECK_THAT(report_of({results}, "svg", " --figure " + figure), contains("&lt;i&gt;") && !contains("<i>"));
  CHECK_THAT(report_of({results, sample_results()}, "html"),
             contains("=&lt;i&gt;[a](b)|&quot; ") && !contains("<i>"));
  CHECK_THAT(report_of({results, sample_results()}, "md"),
             contains(R"(=\<i\>\[a\](b)\|" )") && !contains("<i>") && !contains("[a]"));
  const std::string csv = report_of({results}, "csv");
  CHECK_THAT(csv, contains(R"(,"'=<i>[a](b)|"" ",)") && !contains(",\"=") && !contains(",="));
  CHECK(std::ranges::count(csv, '\n') == 19);
}

TEST_CASE("text is escaped for each format", "[report]") {
  CHECK(printable("é²\t漢🙂") == "é² 漢🙂");
  for (const char* const odd :
       {"\x1B", "\xFF", "\xC3", "\xC0\xBC", "\xED\xA0\x80", "\xEF\xBF\xBF", "\xC2\x9B", "\xE2\x80\xA8"})
    CHECK(printable(std::string("a") + odd + "<") == "a\uFFFD<");
  CHECK(app::markup("<p id='{}'>{}</p>", "'&", app::markup("<b>{}</b>", 1.26)).code() ==
        "<p id='&#39;&amp;'><b>1.3</b></p>");
  CHECK(app::markdown_text("`*_&$ x://y www.z a@b.c") == R"(\`\*\_\&\$ x\://y www\.z a@<!-- -->b.c)");
  CHECK(app::csv_text("\t+1;-2;a-b; @c") == R"(" '+1;'-2;a-b; '@c")");
}

}  // namespace
}  // namespace gpuduel
