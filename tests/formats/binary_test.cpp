#include <gpuduel/testing.hpp>

#include "formats/made_files.hpp"
#include "formats/reading.hpp"
#include "support/memory_limit.hpp"

namespace gpuduel::testing {
namespace {

using namespace std::string_literals;

TEST_CASE(".npy files read in every version, type and order", "[formats]") {
  struct Stored {
    std::string type;
    std::vector<std::uint64_t> bits;
    std::string expected;
  };
  const std::vector<Stored> types{
      {"b1", {0, 1}, "i32 2: 0 1"},
      {"b1", {2, 0xFF}, "i32 2: 1 1"},
      {"i1", {0xFF, 2}, "i32 2: -1 2"},
      {"u1", {0xFF, 2}, "i32 2: 255 2"},
      {"i2", {0xFFFE, 2}, "i32 2: -2 2"},
      {"u2", {0xFFFE, 2}, "i32 2: 65534 2"},
      {"i4", {0xFFFFFFFE, 2}, "i32 2: -2 2"},
      {"u4", {1, 2}, "u32 2: 1 2"},
      {"i8", {~1ULL, 2}, "i32 2: -2 2"},
      {"u8", {0xFFFFFFFE, 2}, "u32 2: 4294967294 2"},
      {"i8", {~0ULL, 1ULL << 31}, "f32 2: -1 " + to_text(0x1p31F)},
      {"f2", {0xBE00, 0x7C00}, "f32 2: -1.5 inf"},
      {"f2", {0x0001, 0x7E00}, "f32 2: 5.9604645e-08 nan"},
      {"f4", {0x3FC00000, 0x80000000}, "f32 2: 1.5 -0"},
      {"f8", {0x3FB999999999999A, 0}, "f32 2: 0.1 0"},
  };
  for (const Stored& stored : types) {
    INFO(stored.type);
    CHECK(Reading(npy("<" + stored.type, "2,", stored.bits)).result == stored.expected);
    CHECK(Reading(npy(">" + stored.type, "2L,", stored.bits, "False", 2)).result == stored.expected);
  }
  CHECK(Reading(npy("|u1", "2, 3", {1, 4, 2, 5, 3, 6}, "True", 3)).result == "i32 2x3: 1 2 3 4 5 6");
  CHECK(Reading(npy("|u1", "2, 2, 2", {0, 4, 2, 6, 1, 5, 3, 7}, "True")).result ==
        "i32 2x2x2: 0 1 2 3 4 5 6 7");
  CHECK(Reading(npy("<f4", "0, 3", {}, "True")).result == "f32 0x3:");
  CHECK(Reading(npy("|u1", "", {7})).result == "i32 : 7");
}

TEST_CASE("arrays take the form and the type that are asked for", "[formats]") {
  const std::string grid = npy("|u1", "2, 2", {1, 2, 3, 4});
  const std::string list = npy("|i1", "2,", {1, 0xFF});
  CHECK(Reading(grid, {.form = Form::list}).result == "i32 4: 1 2 3 4");
  CHECK(Reading(grid, {.form = Form::list, .columns = {"2"}}).result == "i32 2: 2 4");
  CHECK(Reading(grid, {.columns = {"2", "1"}, .type = ElementType::f64}).result == "f64 2x2: 2 1 4 3");
  CHECK(Reading(list, {.form = Form::grid}).result == "i32 1x2: 1 -1");
  CHECK(Reading(list, {.form = Form::table}).result == "i32 2x1: 1 -1");

  CHECK_THAT(Reading(npy("|u1", "5, 0", {}), {.form = Form::table}).result, contains("have no columns"));
  CHECK_THAT(Reading(grid, {.columns = {"3"}}).result, contains("only the numbers 1 to 2"));
  CHECK_THAT(Reading(npy("|u1", "1, 1, 1", {1}), {.form = Form::grid}).result, contains("size is 1x1x1"));
  CHECK_THAT(Reading(list, {.type = ElementType::u32}).result, contains("-1 at index 1 does not fit u32"));
  CHECK_THAT(Reading(npy("<f4", "1,", {0x3FC00000}), {.type = ElementType::i32}).result,
             contains("1.5 at index 0"));
  CHECK_THAT(Reading(npy("<f8", "1,", {0x7FE0000000000000})).result, contains("does not fit f32"));

  CHECK(Reading(npy("<f8", "1,", {0x3FB999999999999A})).notes.empty());
  CHECK(Reading(npy("<f8", "2,", {0x400921FB54442D18, 0x400921FB54442D18})).notes ==
        "file: f32 loses digits: 3.141592653589793 at index 0 becomes 3.1415927\n");
  CHECK(Reading(npy("<i8", "1,", {(1ULL << 40) + 1})).notes.starts_with("file: f32 loses digits"));
  CHECK_THAT(Reading(npy("<i8", "1,", {1ULL << 40})).notes, contains("do not fit 32 bits"));
}

TEST_CASE("images give their stored samples", "[formats]") {
  const std::string gamma = png_chunk("gAMA", big_endian(100000, 4));
  const std::string palette = png_chunk("PLTE", "\x07\x07\x07\xFF\0\0"s);
  CHECK(Reading(png(3, 1, 0, "\xA0")).result == "i32 1x3: 1 0 1");
  CHECK(Reading(png(3, 2, 0, "\xD8")).result == "i32 1x3: 3 1 2");
  CHECK(Reading(png(2, 4, 0, "\xF3")).result == "i32 1x2: 15 3");
  CHECK(Reading(png(2, 8, 0, "\x80\x01", gamma)).result == "i32 1x2: 128 1");
  CHECK(Reading(png(1, 16, 0, "\xFF\x01", gamma)).result == "i32 1x1: 65281");
  CHECK(Reading(png(2, 8, 2, "\0\xFF\0\x09\x09\x09"s)).result == "i32 1x2: 150 9");
  CHECK(Reading(png(1, 16, 2, "\0\0\0\0\xFF\xFF"s)).result == "i32 1x1: 7471");
  CHECK(Reading(png(2, 1, 3, "@", palette)).result == "i32 1x2: 7 76");
  CHECK(Reading(png(2, 8, 3, "\1\0"s, palette + png_chunk("tRNS", "\x01"))).result == "i32 1x2: 76 7");
  CHECK(Reading(png(2, 8, 4, "\x05\xFF\x06\x01")).result == "i32 1x2: 5 6");
  CHECK(Reading(png(1, 16, 6, "\1\2\1\2\1\2\xFF\xFF")).result == "i32 1x1: 258");
  CHECK(Reading(png(1, 16, 6, "\1\2\1\2\1\2\xFF\xFF")).notes.empty());
  CHECK_THAT(Reading(png(1, 8, 2, "\1\2\3")).notes, contains("luma"));
  CHECK_THAT(Reading(png(1, 8, 4, "\1\2")).notes, contains("transparency"));

  CHECK(Reading("P2\n# remark\n2 2\n15\n0 1\n14 15\n").result == "i32 2x2: 0 1 14 15");
  CHECK(Reading("P5 2 1 255\n\n\xFF").result == "i32 1x2: 10 255");
  CHECK(Reading("P5 2 1 255\n\1\n\n").result == "i32 1x2: 1 10");
  CHECK(Reading("P5 2 1 255\n\1\2\r\n").result == "i32 1x2: 1 2");
  CHECK_THAT(Reading("P5 2 1 255\r\n\1\n").result, contains("more data follows"));
  CHECK(Reading("P5\n1 1\n1023\n\3\1").result == "i32 1x1: 769");
  CHECK(Reading("\xEF\xBB\xBFP2\r\n2\r\n1\r\n9\r\n3\r\n4\r\n").result == "i32 1x2: 3 4");
  CHECK(Reading("P2 P3\n1 2\n").result == "i32 1x2: 1 2");
  CHECK(Reading("P2\n1.5\n2\n").result == "f32 2: 1.5 2");
  CHECK(Reading("P3\n1\n2\n").result == "i32 2: 1 2");
  CHECK_THAT(Reading("P1\n2 2\n0 1\n1 0\n").result, contains("is a PBM or PPM image"));
  CHECK_THAT(Reading("P3\r\n# remark\r\n1 1\r\n9\r\n1 2 3\r\n").result, contains("is a PBM or PPM image"));
}

TEST_CASE("a JPEG gives its luma, and never made-up pixels", "[formats]") {
  CHECK(Reading(grey_jpeg()).result == "i32 1x9: 50 50 50 50 50 50 50 50 200");
  CHECK(Reading(grey_jpeg()).notes.empty());
  CHECK(Reading(red_jpeg()).result == "i32 1x2: 76 76");
  CHECK_THAT(Reading(red_jpeg()).notes, contains("luma"));

  const auto claiming = [](int height, int width) {
    std::string file = grey_jpeg();
    return file.replace(file.find("\xFF\xC0") + 5, 4, big_endian(height, 2) + big_endian(width, 2));
  };
  CHECK_THAT(Reading(claiming(100, 9)).result, contains("the JPEG cannot be read"));
  CHECK_THAT(Reading(claiming(20000, 20000)).result, contains("20000x20000"));
}

TEST_CASE("a gzipped file reads as what it holds", "[formats]") {
  CHECK(Reading(gzipped("x,y\n1,2\n")).result == "i32 1x2: 1 2");
  CHECK(Reading(gzipped("1\n2") + gzipped("3\n") + std::string(9, '\0')).result == "i32 2: 1 23");
  CHECK(Reading(gzipped(npy("|u1", "2,", {1, 2}))).result == "i32 2: 1 2");
  CHECK_THAT(Reading(gzipped("")).result, contains("the file is empty"));
  CHECK_THAT(Reading(gzipped(gzipped("1"))).result, contains("unpack it first"));
  CHECK_THAT(Reading(gzipped("1\n") + "2\n").result, contains("the gzip data is damaged"));
  std::string changed = gzipped("5");
  changed[changed.find('5')] = '6';
  CHECK_THAT(Reading(changed).result, contains("the gzip data is damaged"));
}

TEST_CASE("an .npz file gives its one array, or those that are named", "[formats]") {
  CHECK(Reading(compressed_npz()).result == "i32 3: 1 2 3");
  const std::string grid = npy("|u1", "2, 2", {1, 2, 3, 4});
  CHECK(Reading(zipped({{"grid.npy", grid}}), {.columns = {"2"}}).result == "i32 2: 2 4");
  CHECK(Reading(zipped({{"grid.npy", grid}}), {.columns = {"grid"}}).result == "i32 2x2: 1 2 3 4");

  const std::string three = zipped({{"grid.npy", grid},
                                    {"x.npy", npy("|u1", "2,", {5, 6})},
                                    {"y.npy", npy("<f4", "2,", {0x3FC00000, 0})}});
  CHECK(Reading(three, {.columns = {"x"}}).result == "i32 2: 5 6");
  CHECK(Reading(three, {.columns = {"y", "x"}}).result == "f32 2x2: 1.5 5 0 6");
  CHECK_THAT(Reading(three).result, contains(R"(the arrays "grid", "x", "y"; choose with --columns)"));
  CHECK_THAT(Reading(three, {.columns = {"x", "grid"}}).result, contains("not lists of one length"));
  CHECK_THAT(Reading(zipped({{"xl/workbook.xml", "<a/>"}})).result, contains("save it as .csv"));
  CHECK_THAT(Reading(zipped({{"x.npy", "1,2"}})).result, contains("\"x\" is not an .npy array"));
  std::string changed = zipped({{"x.npy", npy("|u1", "1,", {'#'})}});
  changed[changed.find("\n#") + 1] = '$';
  CHECK_THAT(Reading(changed).result, contains("damaged"));
  CHECK_THAT(Reading(compressed_npz().substr(0, 150)).result, contains("cut short"));
}

GPUDUEL_TEST("nothing is unpacked beyond the free memory", "[formats]") {
  const std::string megabyte_of_zeros = from_hex("1f8b0800000000000203edc13101000000c2a0f54f6d085fa0") +
                                        std::string(1016, '\0') + from_hex("3e031cea38a700001000");
  std::string gigabyte;
  for (int part = 0; part < 1024; ++part) gigabyte += megabyte_of_zeros;
  const auto npz_claiming = [](std::uint64_t bytes) {
    std::string file = zipped({{"x.npy", std::string(400'000, 'x')}});
    return file.replace(file.find("PK\1\2") + 24, 4, little_endian(bytes, 4));
  };
  const MemoryLimit limit(100'000'000);
  CHECK_THAT(Reading(gigabyte).result, contains("unpacking it needs"));
  CHECK_THAT(Reading(npz_claiming(300'000'000)).result, contains("unpacking it needs 300 MB"));
  CHECK_THAT(Reading(npz_claiming(900'000'000)).result, contains("claims 900000000 bytes"));
}

TEST_CASE("a false header is refused with the size that it claims", "[formats]") {
  CHECK_THAT(Reading(npy("<f4", "1000000, 1000000", {})).result, contains("1000000000000 values"));
  CHECK_THAT(Reading(npy("<f4", "9223372036854775808,", {})).result, contains("9223372036854775808"));
  CHECK_THAT(Reading(npy("<f4", "3,", {1, 2})).result,
             contains("3 values in 12 bytes, but its data has 8 bytes"));
  CHECK_THAT(Reading(npy("<c8", "1,", {1})).result, contains("type \"c8\""));
  CHECK_THAT(Reading(npy("|u1", "0, 4000000000000", {}), {.columns = {"x"}}).result, contains("no column"));
  CHECK_THAT(Reading(npy("|u1", "4000000000000, 0", {}), {.columns = {"1"}}).result, contains("no column"));
  CHECK_THAT(Reading(png(65537, 8, 0, "\1", "", 65537)).result, contains("65537x65537"));
  CHECK_THAT(Reading(png(20000, 8, 0, "\1", "", 20000)).result, contains("20000x20000"));
  CHECK_THAT(Reading("P5 20000 20000 255\n\1").result, contains("20000x20000"));
  CHECK_THAT(Reading("P2 1 1 7\n8\n").result, contains("sample 8 is above"));
}

TEST_CASE("a binary file that is cut short is refused", "[formats]") {
  const std::vector<std::string> whole_or_nothing{npy("<f8", "2, 2", {1, 2, 3, 4}, "True"),
                                                  png(2, 8, 2, "abcdef"),
                                                  "P5 2 2 999\n\1\2\1\2\1\2\1\2",
                                                  gzipped("1\n2\n"),
                                                  grey_jpeg(),
                                                  red_jpeg()};
  for (const std::string& file : whole_or_nothing) {
    for (std::size_t size = 6; size < file.size(); ++size) {
      CHECK(Reading(file.substr(0, size)).result.starts_with("file: "));
    }
  }
}

}  // namespace
}  // namespace gpuduel::testing
