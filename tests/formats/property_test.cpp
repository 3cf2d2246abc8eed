// Properties of the readers, on inputs drawn from a fixed seed so that a failure repeats.
#include <gpuduel/generate.hpp>
#include <gpuduel/testing.hpp>

#include <bit>
#include <charconv>
#include <cmath>

#include "formats/made_files.hpp"
#include "formats/reading.hpp"
#include "fuzz/readers.hpp"

namespace gpuduel::testing {
namespace {

using namespace std::string_view_literals;

class Dice {
 public:
  std::uint64_t below(std::uint64_t limit) { return random_bits(1, throws_++) % limit; }

  std::string one_of(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

  /// Normal, and of any size.
  float any_float() {
    return std::bit_cast<float>(static_cast<std::uint32_t>(0x0080'0000 + below(0x7E00'0000)));
  }

 private:
  Index throws_ = 0;
};

TEST_CASE("a damaged file gives a sound result or a clear error", "[formats]") {
  constexpr std::string_view alphabet = "0019,,;\t \n\n\r\"#-.eE()[]{}:'x\0\1\2\x08\xFF\xE2"sv;
  constexpr int rounds = 3000;
  Dice dice;
  for (const FuzzedReader& reader : fuzzed_readers()) {
    INFO(reader.name);
    for (const std::string& seed : reader.seeds) CHECK(reader.check(seed));
    int accepted = 0;
    for (int round = 0; round < rounds; ++round) {
      std::string input = dice.one_of(reader.seeds);
      if (round % 2 == 0) input[0] = static_cast<char>(dice.below(256));
      for (auto edits = 1 + dice.below(3); edits > 0; --edits) {
        const std::size_t at = 1 + dice.below(input.size());
        const std::size_t removed = dice.below(3);
        const std::size_t added = dice.below(2);
        input.replace(at, removed, added, alphabet[dice.below(alphabet.size())]);
      }
      INFO(input);
      REQUIRE_NOTHROW(accepted += static_cast<int>(reader.check(input)));
    }
    CHECK((accepted > 0 && accepted < rounds));
  }
}

template <Element T>
void check_rounding(const std::vector<std::string>& numbers) {
  const std::string file = fmt::format("{}", fmt::join(numbers, "\n"));
  const ReadOptions options{.type = element_type_of<T>};
  const Array<T> values = formats::decode(file, {"file", options}).array.template as<T>();
  REQUIRE(values.size() == std::ssize(numbers));
  for (Index i = 0; i < values.size(); ++i) {
    T nearest = 0;
    std::from_chars(numbers[i].data(), numbers[i].data() + numbers[i].size(), nearest);
    if (values[i] != nearest) FAIL(numbers[i] << " is read as " << to_text(values[i]));
  }
}

TEST_CASE("text is rounded to the nearest value, even half way between two", "[formats]") {
  Dice dice;
  std::vector<std::string> numbers;
  for (int round = 0; round < 50'000; ++round) {
    const float low = dice.any_float();
    const double half_way = (double{low} + std::nextafter(low, INFINITY)) / 2;
    numbers.push_back(fmt::format("{:.{}e}", half_way, dice.below(22)));
    numbers.push_back(fmt::format("{:.{}g}", -half_way, 1 + dice.below(20)));
  }
  check_rounding<float>(numbers);
  check_rounding<double>(numbers);
}

TEST_CASE("a note tells of lost digits, and only of those", "[formats]") {
  Dice dice;
  std::string floats;
  for (int round = 0; round < 3000; ++round) {
    const double value = dice.any_float();
    floats += fmt::format("{0:.18e}\n{0:.8e}\n{0}\n{1:.18e}\n", value,
                          static_cast<double>(dice.below(999'999)) / 1000);
    const std::string finer = fmt::format("0.5\n{}\n", value * (1 + 0x1p-40));
    if (Reading(finer).notes.empty()) FAIL("no note for " << finer);
  }
  CHECK(Reading(floats).notes.empty());
}

/// One of the ways in which people save a table.
struct Dialect {
  std::string delimiter;
  std::string line_end;
  std::string quote;
  std::string minus;
  std::string mark;
  std::string label;
  std::string preamble;

  explicit Dialect(Dice& dice)
      : delimiter(dice.one_of({",", ", ", ";", "\t", "|", " ", "   "})),
        line_end(dice.one_of({"\n", "\r\n", "\r", "\n\n", " \n"})),
        quote(dice.one_of({"", "", "\""})),
        minus(dice.one_of({"-", "-", "\u2212"})),
        mark(delimiter[0] == ',' ? "." : dice.one_of({".", ","})),
        label(dice.one_of({"", "", "Zoë", "\"Smith, J; 3\"", "2024-01-31"})),
        preamble(dice.one_of({"", "\xEF\xBB\xBF", "# made in 2024\n", "Survey\n\n"})) {}

  std::string line(std::vector<std::string> fields, const std::string& first) const {
    for (std::string& field : fields) field = fmt::format("{0}{1}{0}", quote, field);
    if (!label.empty()) fields.insert(fields.begin(), first);
    return fmt::format("{}{}", fmt::join(fields, delimiter), line_end);
  }

  std::string number(int quarters) const {
    return fmt::format("{}{}{}{:02}", quarters < 0 ? minus : "", std::abs(quarters) / 4, mark,
                       std::abs(quarters) % 4 * 25);
  }
};

TEST_CASE("a table with a header reads the same in any mix of dialects", "[formats]") {
  Dice dice;
  for (int round = 0; round < 3000; ++round) {
    const Dialect dialect(dice);
    std::vector<std::string> names{"a", "b", "c", "d"};
    names.resize(1 + dice.below(names.size()));
    const Shape shape{static_cast<Index>(1 + dice.below(6)), std::ssize(names)};
    std::string file = dialect.preamble + dialect.line(names, "name");
    std::vector<float> values;
    for (Index row = 0; row < shape[0]; ++row) {
      std::vector<std::string> fields(names.size());
      for (std::string& field : fields) {
        const int quarters = static_cast<int>(dice.below(20'000)) - 10'000;
        values.push_back(static_cast<float>(quarters) / 4);
        field = dialect.number(quarters);
      }
      file += dialect.line(fields, dialect.label);
    }
    INFO(file);
    REQUIRE(Reading(file, {.form = Form::table, .type = ElementType::f32}).result ==
            spelled_out(AnyArray(shape, values)));
  }
}

/// The same vertices in each kind of mesh, with other data between them.
struct Meshes {
  std::vector<double> values;
  std::string obj;
  std::string text_records;
  std::string little_records;
  std::string big_records;

  void add_vertex(Dice& dice, const std::string& line_end) {
    obj += dice.one_of({"", "", "vt 0.5 1", "vn 0 0 1", "# v 1 2 3", "g part", "f 1 1 1"}) + line_end + "v";
    for (int axis = 0; axis < 3; ++axis) {
      const float value = dice.below(2) == 0 ? dice.any_float() : -dice.any_float();
      values.push_back(value);
      obj += fmt::format("{}{}", dice.one_of({" ", "  ", "\t", " \\" + line_end}), values.back());
      add(fmt::format("{} ", values.back()), std::bit_cast<std::uint32_t>(value), 4);
      if (axis != 1) continue;
      const std::uint64_t length = dice.below(4);
      add(fmt::format("{} ", length), length, 1);
      for (std::uint64_t i = 0; i < length; ++i) add("2573 ", 2573, 2);  // Its bytes are CR and LF.
    }
    obj += dice.one_of({"", " 1", " 0.5 0.5 1", " # remark"}) + line_end;
    text_records += line_end;
  }

  void add(const std::string& text, std::uint64_t bits, int size) {
    text_records += text;
    little_records += little_endian(bits, size);
    big_records += big_endian(bits, size);
  }

  std::string ply(const char* format, const std::string& line_end, const std::string& records) const {
    return fmt::format(
        "ply{0}format {1} 1.0{0}element vertex {2}{0}property float x{0}property float y{0}"
        "property list uchar short near{0}property float z{0}end_header{0}{3}",
        line_end, format, values.size() / 3, records);
  }
};

TEST_CASE("a mesh gives the same vertices as OBJ and as each kind of PLY", "[formats]") {
  Dice dice;
  for (int round = 0; round < 1000; ++round) {
    const std::string line_end = dice.one_of({"\n", "\r\n", "\r"});
    const auto count = static_cast<Index>(1 + dice.below(5));
    Meshes meshes;
    for (Index vertex = 0; vertex < count; ++vertex) meshes.add_vertex(dice, line_end);
    for (const std::string& file : {meshes.obj, meshes.ply("ascii", line_end, meshes.text_records),
                                    meshes.ply("binary_little_endian", line_end, meshes.little_records),
                                    meshes.ply("binary_big_endian", line_end, meshes.big_records)}) {
      INFO(file);
      REQUIRE(Reading(file, {.type = ElementType::f64}).result ==
              spelled_out(AnyArray({count, 3}, meshes.values)));
    }
  }
}

}  // namespace
}  // namespace gpuduel::testing
