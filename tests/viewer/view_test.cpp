// `view` with no window. window_test.py has the mouse and the keys.
#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/algorithms/kmeans.hpp>
#include <gpuduel/algorithms/nbody.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/files.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <png.h>

#include "app/viewer/layout.hpp"
#include "support/command.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel {
namespace {

using testing::command;
using testing::contains;
using Pixels = std::vector<std::array<std::uint8_t, 3>>;

constexpr int left_pane = 0;
constexpr int right_pane = 1;
constexpr Pixels::value_type red{255, 64, 64};
const glm::ivec2 pane_size = viewer::pane_rectangle(0, viewer::first_window_size).size;

struct Shot : testing::Outcome {
  std::array<Pixels, viewer::pane_count> panes;
};

Shot shoot(const std::string& words, const Registry& registry = testing::registry()) {
  std::ignore = testing::backend("gl");
  const testing::TemporaryFolder folder;
  Shot shot{command("view " + words + " --screenshot " + folder.path("shot.png"), registry)};
  INFO(shot.err);
  png_image image{.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_file(&image, folder.path("shot.png").c_str()) != 0);
  REQUIRE(glm::ivec2(image.width, image.height) == viewer::first_window_size);
  image.format = PNG_FORMAT_RGB;
  Pixels pixels(Index{image.width} * image.height);
  REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
  for (int pane = 0; pane < viewer::pane_count; ++pane) {
    const viewer::Rectangle area = viewer::pane_rectangle(pane, viewer::first_window_size);
    for (Index y = area.corner.y; y < area.end().y; ++y) {
      const auto row = pixels.begin() + y * image.width;
      shot.panes.at(pane).insert(shot.panes.at(pane).end(), row + area.corner.x, row + area.end().x);
    }
  }
  return shot;
}

Index unequal_pixels(const Pixels& a, const Pixels& b) {
  Index count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) count += a[i] == b[i] ? 0 : 1;
  return count;
}

void check_that_sides_agree(const Shot& shot) {
  CHECK(shot.code == 0);
  CHECK_THAT(shot.out, contains("values identical"));
  CHECK(std::set(shot.panes[left_pane].begin(), shot.panes[left_pane].end()).size() > 8);
  // The panes lie at different pixels, so the edges of marks may round differently.
  CHECK(unequal_pixels(shot.panes[left_pane], shot.panes[right_pane]) < 100);
}

GPUDUEL_TEST("view shows every GL variant beside a CUDA one", "[viewer][gl]") {
  for (const auto& [algorithm, input] : {std::pair{"heat", "--size 37x29 --steps 3"},
                                         {"voronoi", "--size 9 --grid 37x29"},
                                         {"kmeans", "--size 4301x3 --k 3"}}) {
    for (const Variant& variant : testing::registry().variants(algorithm)) {
      if (variant.backend != "gl") continue;
      const std::string on =
          fmt::format("{},cuda-sim/{}", variant.id(), variant.name == "tuned" ? "tuned" : "textbook");
      INFO(algorithm << " on " << on);
      const Shot shot = shoot(fmt::format("{} {} --frames 2 --on {}", algorithm, input, on));
      check_that_sides_agree(shot);
      CHECK_THAT(shot.out, contains("left: " + variant.id()) && contains("copied"));
    }
  }
}

GPUDUEL_TEST("view shows a grid of one row", "[viewer][gl]") {
  check_that_sides_agree(shoot("heat --size 777x1 --pattern sorted --frames 1 --on gl/textbook,cuda-sim"));
}

GPUDUEL_TEST("view's frames of heat are the reference's picture", "[viewer][gl]") {
  // The edges keep the least and the greatest value, so the two colour ranges agree.
  Heat::Input input{.grid = {{4, 4}, {0, 9, 1, 2, 3, 8, 0, 5, 7, 1, 9, 4, 6, 2, 3, 8}},
                    .steps = 3,
                    .boundary = Heat::Boundary::fixed};
  const Picture expected = colour_map(testing::backend("cpu").run<Heat>(input).grid);
  const testing::TemporaryFolder folder;
  write_array(folder.path("plate.npy"), input.grid);
  const Shot shot = shoot("heat " + folder.path("plate.npy") + " --steps 1 --boundary fixed --frames 3");
  CHECK_THAT(shot.out, contains("step 3,"));
  for (int cell = 0; cell < 16; ++cell) {
    const glm::ivec2 pixel = (2 * glm::ivec2(cell % 4, cell / 4) + 1) * pane_size / 8;
    const Colour colour = expected.at(cell % 4, cell / 4);
    const auto [r, g, b] = shot.panes[right_pane][pixel.y * pane_size.x + pixel.x];
    // The window's ramp has 256 colours.
    CHECK(std::max({std::abs(r - colour.red), std::abs(g - colour.green), std::abs(b - colour.blue)}) <= 2);
  }
}

GPUDUEL_TEST("view's steps of kmeans end where one run does", "[viewer][gl]") {
  const std::string iris = testing::data_file("iris.csv");
  const std::string run = command("run kmeans " + iris + " --k 3 --restarts 1 --on cpu").out;
  const std::vector<std::string> lines = split(run, '\n');
  const Shot shot = shoot("kmeans " + iris + " --k 3 --frames 30 --tilt 50");
  check_that_sides_agree(shot);
  CHECK_THAT(shot.out, contains("settled with inertia " + split(lines.at(0), ' ').at(1)) &&
                           contains("step " + split(lines.at(1), ' ').at(1) + ","));
}

GPUDUEL_TEST("view marks and counts the cells that differ", "[viewer][gl]") {
  Registry registry = testing::registry();
  Variant wrong = registry.variant("heat", "cuda-sim/textbook");
  wrong.name = "wrong-edges";
  wrong.prepare = [right = wrong.prepare](Workspace& workspace, const std::any& shapes) {
    auto input = std::any_cast<Heat::Input>(shapes);
    input.boundary = Heat::Boundary::fixed;
    return right(workspace, input);
  };
  registry.add(wrong);

  const Shot shot =
      shoot("heat --size 10 --pattern uniform --steps 1 --frames 1 --on cuda-sim/wrong-edges", registry);
  CHECK(shot.code == 1);
  CHECK_THAT(shot.out, contains("36 of 100 values differ"));
  const Pixels& difference = shot.panes[viewer::difference_pane];
  const Index middle_row = pane_size.y / 2 + 10;
  CHECK(difference[middle_row * pane_size.x + 20] == red);
  CHECK(difference[middle_row * pane_size.x + pane_size.x / 2 + 10] != red);
}

GPUDUEL_TEST("view moves bodies, and holds their two fields to the bound", "[viewer][gl]") {
  const Shot start = shoot("nbody --size 300 --frames 0");
  const Shot later = shoot("nbody --size 300 --frames 3");
  CHECK(later.code == 0);
  CHECK_THAT(later.out, contains("step 3, 300 bodies") && contains("all 300 values within the bound"));
  CHECK(unequal_pixels(start.panes[left_pane], later.panes[left_pane]) > 1000);

  Registry registry = testing::registry();
  Variant wrong = registry.variant("nbody", "cuda-sim/tuned");
  wrong.name = "two-terms";
  wrong.prepare = [right = wrong.prepare](Workspace& workspace, const std::any& shapes) {
    auto input = std::any_cast<NBody::Input>(shapes);
    input.terms = 2;
    return right(workspace, input);
  };
  registry.add(wrong);
  const Shot shot = shoot("nbody --size 300 --frames 1 --on cuda-sim/two-terms", registry);
  CHECK(shot.code == 1);
  CHECK_THAT(shot.out, contains("of 300 values differ"));
  CHECK(std::ranges::count(shot.panes[viewer::difference_pane], red) > 1000);
}

GPUDUEL_TEST("view thins a large file for the simulator, and says so", "[viewer][gl]") {
  const testing::TemporaryFolder folder;
  write_array(folder.path("plate.npy"), generate_values({}, {200, 301}));
  const std::string words = "heat " + folder.path("plate.npy") + " --frames 0 --on gl/textbook,cuda-sim";
  const Shot thinned = shoot(words);
  CHECK_THAT(thinned.out, contains("151x100 cells"));
  CHECK_THAT(thinned.err, contains("--full-size"));
  CHECK_THAT(shoot(words + " --full-size").out, contains("301x200 cells"));
}

GPUDUEL_TEST("view refuses what it cannot do", "[viewer][gl]") {
  std::ignore = testing::backend("gl");
  const auto check_refusal = [](const std::string& words, int code, const std::string& cause) {
    const testing::Outcome outcome = command("view " + words);
    INFO(words);
    CHECK(outcome.code == code);
    CHECK_THAT(outcome.err, contains(cause));
  };
  check_refusal("heat --on cpu", 2, "one variant of gl");
  check_refusal("heat --on gl,gl/textbook", 2, "one variant of gl");
  check_refusal("heat --frames -1", 2, "--frames");
  check_refusal("heat --tilt nan", 2, "--tilt");
  check_refusal("heat --screenshot shot.jpg", 2, ".png");
  const testing::TemporaryFolder folder;
  const std::string photo = folder.write("photo.png", "a photo");
  check_refusal("heat " + photo + " --frames 1 --screenshot " + photo, 2, "would replace the input");
  check_refusal("heat --frames 1 --ax 0.9", 2, "unstable");
  check_refusal("heat --frames 1 --on cuda-sim --transfer interop", 3, "do not share a GPU");
  for (const auto& algorithm : testing::registry().algorithms()) {
    if (algorithm->name == "reduce") check_refusal("reduce", 2, "it shows heat, voronoi, kmeans, nbody");
  }
}

GPUDUEL_TEST("interop gives the same pixels as a copy through the host", "[viewer][cuda]") {
  if (testing::backend("cuda").device().info().uuid != testing::backend("gl").device().info().uuid)
    testing::skip("OpenGL and CUDA are on different devices");
  // Odd sizes give padded rows, and the longer list is folded with a last row that is not full.
  for (const std::string input :
       {"heat", "heat --size 1001x767 --pattern uniform --steps 1 --tilt 50",
        "heat --size 777x1 --pattern sorted", "voronoi", "voronoi --size 500 --grid 1001x767 --tilt 50",
        "kmeans --size 100003x3 --tilt 50", "kmeans --size 1001"}) {
    for (const std::string on : {"gl/tuned,cuda/tuned", "gl/textbook,cuda/textbook"}) {
      const std::string words = fmt::format("{} --frames 5 --on {}", input, on);
      INFO(words);
      const Shot shared = shoot(words);
      const Shot copied = shoot(words + " --transfer copy");
      // The first is said only if no byte has gone through the host.
      CHECK_THAT(shared.out, contains(", by interop"));
      CHECK_THAT(copied.out, contains(", copied"));
      check_that_sides_agree(shared);
      for (int pane = 0; pane < viewer::pane_count; ++pane)
        CHECK(unequal_pixels(shared.panes.at(pane), copied.panes.at(pane)) == 0);
    }
  }
}

}  // namespace
}  // namespace gpuduel
