#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <random>

#include <gpuduel/picture.hpp>
#include <gpuduel/testing.hpp>

#include "formats/output_file.hpp"
#include "formats/output_stream.hpp"
#include "formats/reading.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel::testing {
namespace {

constexpr Colour black{};

/// Any bits when `small` is false, NaNs of every payload among them.
template <Element T>
AnyArray random_array(const Shape& shape, bool small, std::mt19937_64& random) {
  std::vector<T> values(element_count(shape));
  for (T& value : values) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    value = small ? static_cast<T>(random() % 2000) / 4 : std::bit_cast<T>(static_cast<Bits>(random()));
  }
  return {shape, std::move(values)};
}

std::string drawn(const Picture& picture) {
  std::string text;
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) text += picture.at(x, y) == black ? '#' : '.';
    text += ' ';
  }
  return text;
}

/// Makes writes past a few bytes fail, as they do on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{.rlim_cur = bytes, .rlim_max = before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST_CASE("written arrays read back the same", "[formats]") {
  const TemporaryFolder folder;
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int type_index = 0; type_index < 6; ++type_index) {
    const auto type = static_cast<ElementType>(type_index);
    for (const Shape& shape : std::vector<Shape>{{}, {0}, {2000}, {3, 2}, {40, 3}}) {
      const bool small = shape == Shape{3, 2};  // Rows such as 1,5 must not turn into one number.
      const AnyArray array =
          with_element_type(type, [&]<class T>(T) { return random_array<T>(shape, small, random); });
      write_array(folder.path("a.npy"), array);
      const AnyArray binary = read_array(folder.path("a.npy"), {.type = type});
      CHECK(binary.shape() == shape);
      CHECK(std::ranges::equal(binary.bytes(), array.bytes()));

      write_array(folder.path("a.CSV"), array);
      const Reading text(folder.read("a.CSV"), {.form = Form::table, .type = type});
      CHECK(text.result == spelled_out(array.reshaped({array.rows(), array.columns()})));
      CHECK_THAT(text.notes, !contains("loses digits"));
    }
  }
}

TEST_CASE("written files have the expected bytes", "[formats]") {
  const TemporaryFolder folder;
  write_array(folder.path("a.npy"), Array<std::uint32_t>{0x64636261});
  const std::string bytes = folder.read("a.npy");
  CHECK_THAT(bytes, contains("{'descr': '<u4', 'fortran_order': False, 'shape': (1,), }"));
  CHECK(bytes.substr(127) == "\nabcd");

  write_array(folder.path("a.csv"), Array<float>({2, 2}, {0.1F, -0.0F, INFINITY, NAN}));
  CHECK(folder.read("a.csv") == "0.1,-0\ninf,nan\n");

  // The lumas of the ramp's ends, then of white.
  write_array(folder.path("a.png"), Array<float>({2, 2}, {-3, 5, NAN, -INFINITY}));
  CHECK(spelled_out(read_array(folder.path("a.png"))) == "i32 2x2: 30 215 255 255");

  const AnyArray cube({1, 1, 1}, std::vector{1.0F});
  CHECK_THROWS_WITH(write_array(folder.path("b.csv"), cube), contains("3 dimensions"));
  CHECK_THROWS_WITH(write_array(folder.path("b.png"), Array<float>()), contains("no pixels"));
  CHECK_THROWS_WITH(write_array(folder.path("b.png"), Array(std::vector<float>(1000001))),
                    contains("1000001 wide"));
  CHECK_THROWS_WITH(require_array_path(folder.path("b.txt")), contains(".npy, .csv or .png"));
  CHECK(folder.file_count() == 3);
}

TEST_CASE("an output file appears whole or not at all", "[formats]") {
  const TemporaryFolder folder;
  require_writable(folder.path("new"));
  CHECK(folder.file_count() == 0);
  CHECK_THROWS_WITH(require_writable(folder.path("absent/new")), contains("No such file or directory"));
  CHECK_THROWS_WITH(require_writable(folder.root()), contains("Is a directory"));
  CHECK_THROWS_AS(require_writable(folder.path(std::string(300, 'n'))), InputError);
  CHECK_THROWS_AS(require_writable(""), InputError);

  const std::string path = folder.write("old", "before");
  const auto write_to_full_disk = [&] {
    const FileSizeLimit limit(16);
    write_file(path, std::string(100, 'x'));
  };
  CHECK_THROWS_WITH(write_to_full_disk(), contains("old: cannot be written"));
  const auto try_full_disk = [&] {
    const FileSizeLimit limit(0);
    require_writable(path);
  };
  CHECK_THROWS_WITH(try_full_disk(), contains("old: cannot be written"));
  CHECK(folder.read("old") == "before");
  CHECK(folder.file_count() == 1);

  std::filesystem::permissions(path, std::filesystem::perms(0600));
  std::filesystem::create_symlink("old", folder.path("link"));
  write_file(folder.path("link"), "after");
  CHECK(folder.read("old") == "after");
  CHECK(std::filesystem::is_symlink(folder.path("link")));
  CHECK(std::filesystem::status(path).permissions() == std::filesystem::perms(0600));
}

TEST_CASE("a signal in the middle of writing leaves the old file and no other", "[formats]") {
  const TemporaryFolder folder;
  const std::string path = folder.write("old", "before");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const pid_t child = fork();
    if (child == 0) {
      std::signal(signal, SIG_DFL);  // Catch2 handles some.
      formats::OutputStream stream(path);
      stream.write("half");
      // What a stream has on a file system without nameless files, and on any just before it commits.
      const formats::DraftName draft(folder.root());
      if (creat(draft.path(), 0600) >= 0) std::raise(signal);
      _exit(0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    CHECK(WTERMSIG(status) == signal);
    CHECK(folder.read("old") == "before");
    CHECK(folder.file_count() == 1);
  }

  const auto before = std::signal(SIGHUP, SIG_DFL);
  write_file(path, "after");
  CHECK(std::signal(SIGHUP, before) == SIG_DFL);
}

TEST_CASE("a pipe is written and read in place", "[formats]") {
  const TemporaryFolder folder;
  const std::string pipe = folder.path("pipe");
  REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
  require_array_path(pipe);  // Would block if it opened the pipe.
  const int reading_end = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  write_array(pipe, Array<float>{1.5F, 2});
  CHECK(std::filesystem::is_fifo(pipe));

  const int real_input = dup(STDIN_FILENO);
  dup2(reading_end, STDIN_FILENO);
  CHECK(spelled_out(read_array("-")) == "f32 2: 1.5 2");
  dup2(real_input, STDIN_FILENO);
  std::clearerr(stdin);
  close(real_input);
  close(reading_end);
}

TEST_CASE("drawing is clipped to the picture", "[formats]") {
  Picture lines(4, 3);
  lines.draw_line({.x = -1e15, .y = 0.5}, {.x = 1e15, .y = 0.5}, black);
  lines.draw_line({.x = 2.5, .y = 2.5}, {.x = 0.5, .y = 0.5}, black);
  lines.draw_line({.x = NAN, .y = 1}, {.x = 1e300, .y = INFINITY}, black);
  CHECK(drawn(lines) == "#### .#.. ..#. ");
  lines.flip_vertically();
  CHECK(drawn(lines) == "..#. .#.. #### ");

  Picture dots(4, 3);
  dots.draw_dot({.x = 0.5, .y = 0.5}, 1, black);
  dots.draw_dot({.x = 3.1, .y = 2.1}, 0.01, black);
  CHECK(drawn(dots) == "##.. #... ...# ");

  Picture ring(5, 5);
  ring.draw_circle({.x = 2.5, .y = 2.5}, 2, black);
  ring.draw_circle({.x = 2.5, .y = 2.5}, 1e30, black);
  CHECK(drawn(ring) == ".###. #...# #...# #...# .###. ");
  CHECK_THROWS_AS(Picture(100000, 100000), InputError);
}

TEST_CASE("colours tell values and labels apart", "[formats]") {
  const auto lightness = [](Colour colour) {
    return 299 * colour.red + 587 * colour.green + 114 * colour.blue;
  };
  std::vector<double> rising;
  for (int i = -16; i <= 16; ++i) rising.push_back(i * 1e307);
  const Picture ramp = colour_map(Array(rising));
  for (int x = 1; x < ramp.width(); ++x) CHECK(lightness(ramp.at(x - 1, 0)) < lightness(ramp.at(x, 0)));

  for (Index label = -1; label < 100; ++label) {
    const Colour a = label_colour(label);
    const Colour b = label_colour(label + 1);
    CHECK(std::abs(a.red - b.red) + std::abs(a.green - b.green) + std::abs(a.blue - b.blue) > 100);
  }
}

}  // namespace
}  // namespace gpuduel::testing
