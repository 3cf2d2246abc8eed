#include "fuzz/readers.hpp"

#include <algorithm>
#include <functional>

#include "formats/arrays/npy.hpp"
#include "formats/gzip.hpp"
#include "formats/made_files.hpp"
#include "formats/reading.hpp"
#include "formats/sparse/loaded_matrix.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/encoding.hpp"
#include "formats/text/table.hpp"
#include "results/json.hpp"

namespace gpuduel::testing {
namespace {

using namespace std::string_literals;

void require(bool holds, std::string_view property) {
  if (!holds) throw std::logic_error("this does not hold: " + std::string(property));
}

/// Up to `count` bytes, and then zeros.
std::string take(std::string_view& input, std::size_t count) {
  std::string taken(input.substr(0, count));
  input.remove_prefix(taken.size());
  taken.resize(count);
  return taken;
}

ReadOptions take_options(std::string_view& input) {
  const auto bits = static_cast<unsigned char>(take(input, 1)[0]);
  ReadOptions options{.form = static_cast<Form>(bits & 3), .skip_missing = (bits & 4) != 0};
  if (const int type = bits >> 3 & 7; type >= 1 && type <= 6)
    options.type = static_cast<ElementType>(type - 1);
  if (bits >> 6 == 1) options.columns = {"2"};
  if (bits >> 6 == 2) options.columns = {"y", "1"};
  if (bits >> 6 == 3) options.header = (bits & 1) != 0;
  return options;
}

void require_clear(const InputError& error) {
  const std::string_view message = error.what();
  require(message.starts_with("file") && message.find('\n') == std::string_view::npos,
          "an error is one line that names the file");
}

/// A file gives an array of the wanted type and form, or else an InputError of one line that names it.
bool check_file(const std::string& file, const ReadOptions& options) {
  try {
    const AnyArray array = formats::decode(file, {"file", options}).array;
    require(array.type() == options.type.value_or(array.type()), "the type is the wanted one");
    require(options.form == Form::natural || array.rank() == (options.form == Form::list ? 1 : 2),
            "the form is the wanted one");
    require(std::ssize(array.bytes()) == array.size() * size_of(array.type()), "the values fill the shape");
    return true;
  } catch (const InputError& error) {
    require_clear(error);
    return false;
  }
}

/// The values, their lines and the notes, or the error.
std::string table_as_read(const std::string& file, ReadOptions options, bool by_walker_alone) {
  std::string text;
  options.on_note = [&](const std::string& note) { text += note + '\n'; };
  const formats::Source source("file", options);
  try {
    const std::string utf8 = formats::to_utf8(file, source);
    formats::Layout layout = formats::survey(utf8, source);
    if (by_walker_alone) ++layout.columns.count;  // No row is simple where it may have a further field.
    const LoadedArray table = formats::read_table(layout, source);
    for (Index row = 0; row < table.lines.row_count(); ++row)
      text += fmt::format("{} ", *table.lines.line_of(row));
    return fmt::format("{}{} ", text, fmt::join(table.skipped_rows, " ")) + spelled_out(table.array);
  } catch (const InputError& error) {
    return error.what();
  }
}

bool check_table(std::string_view input) {
  const ReadOptions options = take_options(input);
  const std::string file(input);
  const std::string usual = table_as_read(file, options, false);
  require(
      usual == table_as_read(file, options, true) || usual.find("but other rows have") != std::string::npos,
      "the shortcut for simple rows changes nothing");
  return check_file(file, options);
}

bool check_after(const std::string& magic, std::string_view input) {
  const ReadOptions options = take_options(input);
  return check_file(magic + std::string(input), options);
}

/// Gets the checksums right, which no mutation would. Sides are small, so that their rows can be there.
bool check_png(std::string_view input) {
  const ReadOptions options = take_options(input);
  if (input.starts_with("\x89PNG")) return check_file(std::string(input), options);
  std::string header = "\0\0\0"s + take(input, 1);
  header += "\0\0\0"s + take(input, 3) + "\0\0"s;
  header += take(input, 1);
  std::string chunks;
  for (const char* const type : {"PLTE", "tRNS"}) {
    const auto length = static_cast<unsigned char>(take(input, 1)[0]);
    if (length > 0) chunks += png_chunk(type, take(input, length));
  }
  return check_file(png_of_rows(header, chunks, std::string(input)), options);
}

bool check_whole_file(std::string_view input) { return check_after("", input); }

/// Packed with the right checksum, a file reads as it does bare.
bool check_gzip(std::string_view input) {
  const ReadOptions options = take_options(input);
  const std::string file(input);
  if (!file.starts_with(formats::gzip_magic) && file.size() < 1 << 16) {
    require(Reading(gzipped(file), options).result == Reading(file, options).result, "gzip changes nothing");
  }
  return check_file(file, options);
}

/// A size of millions is valid and takes seconds, which would leave no time for fuzzing.
bool may_be_large(std::string_view text) {
  int digits = 0;
  return std::ranges::any_of(text,
                             [&](char c) { return (digits = formats::is_digit(c) ? digits + 1 : 0) > 3; });
}

/// A file gives a matrix that the public constructor accepts, with rising ids, or else an InputError.
bool check_matrix(const std::string& file, const ReadOptions& options) {
  SparseMatrix matrix;
  try {
    matrix = formats::decode_matrix(file, {"file", options}).matrix;
  } catch (const InputError& error) {
    require_clear(error);
    return false;
  }
  const SparseMatrix checked(matrix.columns(), matrix.starts(), matrix.indices(), matrix.values());
  require(checked.is_symmetric() == matrix.is_symmetric(), "a matrix is symmetric if its reader says so");
  require(std::ranges::adjacent_find(matrix.ids(), std::greater_equal{}) == matrix.ids().end(),
          "the ids rise");
  return true;
}

/// For the formats that state their size. The readers of arrays must cope with them too.
bool check_sized_matrix(std::string_view input) {
  const ReadOptions options = take_options(input);
  if (may_be_large(input)) return false;
  check_file(std::string(input), options);
  return check_matrix(std::string(input), options);
}

bool check_edge_list(std::string_view input) {
  const ReadOptions options = take_options(input);
  return check_matrix("# edges\n0 1\n" + std::string(input), options);
}

bool check_results(std::string_view input) {
  take(input, 1);
  std::string saved;
  try {
    saved = to_json(parse_results(input, "file"));
  } catch (const InputError& error) {
    require(std::string_view(error.what()).starts_with("file"), "an error names the file");
    return false;
  }
  require(to_json(parse_results(saved, "saved")) == saved,
          "results that were read can be saved and read again");
  return true;
}

std::string small_results() {
  Result result{.variant = "gl/tuned", .sources = {"a.frag"}, .status = Status::identical};
  result.compute = {.median = 2, .low = 1, .high = 3, .samples = {1, 2, 3}};
  const Workload workload{.algorithm = "heat", .size = "2x3", .shapes = {{3, 2}}, .pattern = "uniform"};
  return to_json(
      Results{.backends = {{.name = "gl", .device = DeviceInfo{.name = "a card"}, .ceilings = Ceilings{}},
                           {.name = "cuda", .problem = "no driver"}},
              .comparisons = {{.workload = workload, .results = {result}}},
              .sources = {{"a.frag", "void main() {}"}}});
}

std::vector<std::string> small_plies() {
  const auto ply = [](const char* format, const std::string& records) {
    return fmt::format(
        "ply\nformat {} 1.0\nelement vertex 2\nproperty float x\nproperty list uchar short n\nproperty char "
        "y\n"
        "element face 1\nproperty list int uchar v\nend_header\n{}",
        format, records);
  };
  return {ply("ascii", "1.5 1 7 -2\n3 0 4\n2 0 1\n"),
          ply("binary_little_endian", "\nabc\1deFghij\0K\2\0\0\0lm"s),
          ply("binary_big_endian", "abcd\1efGhijk\0L\0\0\0\1m"s)};
}

std::vector<std::string> with_default_options(std::vector<std::string> seeds) {
  for (std::string& seed : seeds) seed.insert(0, 1, '\0');
  return seeds;
}

std::string after_npy_magic(const std::string& file) { return file.substr(formats::npy_magic.size()); }

}  // namespace

const std::vector<FuzzedReader>& fuzzed_readers() {
  static const std::vector<FuzzedReader> readers{
      {"table",
       with_default_options({"Title\n\"a\",x,y\nw,1.5,-2e3\n\"z,\",7,4\nTotal,1,2\nv,3,4\n# end\n",
                             "x;y\r\n1,5;2\r\n\r\n3;4,25\r\n", "# x y\n1 2\n3\t4\n5 nan\n", "v\n1\n2\n3\n",
                             "x y\n0 3000000001 2\n1 3 4\n",
                             "0.123456789012,1.000000000000000056e-01\n16777217,\u22122\n",
                             "\xFF\xFEy\0\n\0\x31\0\n\0"s}),
       check_table},
      {"tsplib",
       with_default_options(
           {"t\nDIMENSION: 2\nEDGE_WEIGHT_TYPE : GEO\nNODE_COORD_SECTION\n1 1.5 2\n2 3 4\nEOF\n"}),
       [](std::string_view input) { return check_after("NAME: ", input); }},
      {"npy",
       with_default_options({after_npy_magic(npy("<f8", "2, 2", {1, 2, 3, 4}, "True")),
                             after_npy_magic(npy(">i2", "3,", {1, 2, 3}, "False", 2))}),
       [](std::string_view input) { return check_after(std::string(formats::npy_magic), input); }},
      {"pgm", with_default_options({"5 2 2 999\n\1\2\1\2\1\2\1\2", "2\n# remark\n2 1\n15\n0 15\n"}),
       [](std::string_view input) { return check_after("P", input); }},
      {"png",
       with_default_options({"\2\1\x08\2\0\0\0\0abcdef"s, "\2\1\1\3\0\6abcdef\1\1\0@"s,
                             "\1\1\x10\4\1\0\0\0wxyz"s, png(2, 8, 0, "ab")}),
       check_png},
      {"jpeg", with_default_options({grey_jpeg(), red_jpeg()}), check_whole_file},
      {"npz", with_default_options({compressed_npz(), zipped({{"y.npy", npy("<i2", "2,", {1, 2})}})}),
       check_whole_file},
      {"gzip", with_default_options({gzipped("x,y\n1,") + gzipped("2\n"), "x,y\n1,2\n"}), check_gzip},
      {"obj",
       with_default_options(
           {"# a\nmtllib a.mtl\nv 1 2.5 -3\nvt 0 1\nv 4 5 \\\n6e1 1 # b\nf 1/1 2/1 \\\n-1/1\n",
            "v 1,5 2 3 0 0 1\r\nv 4 nan 6\r\n"}),
       check_whole_file},
      {"ply", with_default_options(small_plies()), check_whole_file},
      {"matrix-market",
       with_default_options(
           {"%%MatrixMarket matrix coordinate real symmetric\n% c\n3 3 3\n1 1 .5\n3 1 -2e1\n3 1 4\n",
            "%%MatrixMarket matrix coordinate pattern general\r\n2 3 2\r\n1 3\r\n2 1\r\n",
            "%%MatrixMarket matrix array integer skew-symmetric\n3 3\n1\n0\n2\n"}),
       check_sized_matrix},
      {"dimacs",
       with_default_options(
           {"c x\np edge 4 3\ne 1 2\ne 2 1\nn 1 5\ne 4 4\n", "p sp 3 2\na 1 2 7\na 3 1 9\n"}),
       check_sized_matrix},
      {"edge-list", with_default_options({"1 2\n2 0\n1 2\n", "-4\t9000000000\n# end\n7 7\n"}),
       check_edge_list},
      {"results", with_default_options({small_results()}), check_results},
  };
  return readers;
}

}  // namespace gpuduel::testing
