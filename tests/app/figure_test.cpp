#include <gpuduel/contract.hpp>

#include <algorithm>
#include <cmath>

#include "formats/text/json_field.hpp"
#include "report/picture_figure.hpp"
#include "report/ticks.hpp"
#include "support/command.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel {
namespace {

using testing::Approx;
using testing::contains;

std::string labels_of(const Annotations::Axis& axis) {
  std::string labels;
  for (const auto& tick : app::report::ticks_of(axis, 400, [](const std::string&) { return 80.0; }))
    labels += tick.text + ' ';
  return labels;
}

std::string figure_from(const std::string& words, const std::string& output = "") {
  const testing::TemporaryFolder folder;
  const testing::Outcome outcome =
      testing::command("run " + words + " --on cpu -o " + output + folder.path("f.SVG"));
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  return folder.read("f.SVG");
}

TEST_CASE("ticks are round, and differ however far they lie from 0", "[figures]") {
  using enum Annotations::Axis::Scale;
  CHECK(labels_of({"", -0.45, 0.45}) == "-0.4 -0.2 0 0.2 0.4 ");
  CHECK(labels_of({"", 1e6 - 0.1, 1e6 + 1.1}) == "1000000.0 1000000.5 1000001.0 ");
  CHECK(labels_of({"", 0, 2.1e-20}) == "0 5e-21 1e-20 1.5e-20 2e-20 ");
  CHECK(labels_of({"", 1.5, -0.5, whole_numbers}) == "0 1 ");
  CHECK(labels_of({"", 0.3, 3000, logarithmic}) == "1 10 100 1000 ");
  for (const double end : {1.0, std::nextafter(1.0, 2.0), HUGE_VAL, std::nan("")})
    CHECK(labels_of({"", 1, end}).empty());

  const auto falling =
      app::report::ticks_of({"", 1.5, -0.5, whole_numbers}, 400, [](const auto&) { return 1.0; });
  CHECK(falling.at(0).fraction == Approx(0.75));
}

TEST_CASE("every picture has a title, named axes, and a legend or a colour bar", "[figures]") {
  int pictured = 0;
  for (const auto& algorithm : testing::registry().algorithms()) {
    if (!algorithm->picture) continue;
    ++pictured;
    INFO(algorithm->name);
    const std::any input = algorithm->make_input(algorithm->presets.quick);
    const Annotations annotations = algorithm->picture(input, algorithm->run_reference(input)).annotations;
    CHECK(!annotations.title.empty());
    CHECK((!annotations.legend.empty() || annotations.colour_bar));
    CHECK(std::ranges::any_of(annotations.panels, [](const Annotations::Panel& panel) {
      return !panel.x.name.empty() && !panel.y.name.empty() && !labels_of(panel.x).empty() &&
             !labels_of(panel.y).empty();
    }));
  }
  CHECK(pictured > 0);
}

TEST_CASE("a figure's axes have the file's units and names, which stay text", "[figures]") {
  const testing::TemporaryFolder folder;
  const std::string points = folder.write("p.csv", "<b>east,north & up\n1000,7\n1030,7\n1030,47\n");
  const std::string figure = figure_from("diameter " + points);
  CHECK_THAT(figure,
             contains(">&lt;b&gt;east</text>") && contains(">north &amp; up</text>") && !contains("<b>"));
  CHECK_THAT(figure,
             contains(">1020</text>") && contains(">diameter 50") && contains(">the farthest pair</text>"));
  CHECK_THAT(figure, contains(R"(stroke="#e61e1e" stroke-width="1.6")"));
}

TEST_CASE("any list or grid makes a figure, but one number does not", "[figures]") {
  CHECK_THAT(figure_from("heat --size 5x3"),
             contains(">heat: grid<") && contains(">row<") && contains("url(#ramp)"));
  CHECK_THAT(figure_from("voronoi --size 3 --grid 9", "labels="), contains(">voronoi: labels<"));
  CHECK_THAT(figure_from("scan --size 9000 --pattern special"), contains(">index<") && !contains("\"nan"));
  const testing::TemporaryFolder folder;
  const testing::Outcome refused = testing::command("run reduce --on cpu -o " + folder.path("f.svg"));
  CHECK(refused.code == 2);
  CHECK_THAT(refused.err, contains("one number"));
  CHECK(folder.file_count() == 0);
}

TEST_CASE("annotations turn over with their picture", "[figures]") {
  Picture picture = colour_map(AnyArray({4, 1}, std::vector<float>{5, 6, 7, 9}));
  picture.mark({.points = {{0.5, 0.5}}, .radius = 0});
  picture.flip_vertically();
  CHECK(picture.at(0, 3) == Annotations::Mark{}.colour);
  CHECK(picture.annotations.marks.at(0).points.at(0).y == 3.5);
  CHECK(picture.annotations.panels.at(0).y.to == 3.5);
  CHECK(picture.annotations.colour_bar.value().least == 5);
  CHECK(picture.annotations.colour_bar.value().greatest == 9);
}

TEST_CASE("run prints and saves the intervals of theta", "[figures]") {
  const testing::TemporaryFolder folder;
  const std::string words = "run gibbs --on cpu --size 3 --iterations 50 --burn-in 50 ";
  CHECK_THAT(testing::command(words + "-o theta_interval=" + folder.path("i.csv")).out,
             contains("theta_mean        2.5%"));
  const Array<double> saved = read_array<double>(folder.path("i.csv"), {.form = Form::table});
  REQUIRE(saved.shape() == Shape{3, 2});
  const auto outputs = formats::JsonField::parse(testing::command(words + "--json").out, "out")["outputs"];
  CHECK(outputs["theta_interval"].items().at(2).items().at(1).as<double>() == saved(2, 1));
  const auto mean = outputs["theta_mean"].items().at(2).as<double>();
  CHECK((saved(2, 0) < mean && mean < saved(2, 1)));
}

}  // namespace
}  // namespace gpuduel
