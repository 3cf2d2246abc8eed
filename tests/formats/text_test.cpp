#include <gpuduel/testing.hpp>

#include "formats/arrays/loaded_array.hpp"
#include "formats/reading.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel::testing {
namespace {

struct Case {
  std::string content;
  std::string expected;
  ReadOptions options;
};

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const int shift : {0, 8}) bytes += static_cast<char>(unit >> (big_endian ? 8 - shift : shift));
  }
  return bytes;
}

std::string repeated(const std::string& line, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += line;
  return text;
}

void check_results(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    INFO(one.content.substr(0, 100));
    CHECK(Reading(one.content, one.options).result == one.expected);
  }
}

void check_errors(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    INFO(one.content.substr(0, 100));
    CHECK_THAT(Reading(one.content, one.options).result, contains(one.expected));
  }
}

TEST_CASE("a table reads the same however it was saved", "[formats]") {
  const std::vector<std::string> files{
      "x,y\n1.5,-2\n30,4.25\n",
      "x,y\r\n1.5,-2\r\n30,4.25",
      "x,y\r1.5,-2\r30,4.25\r",
      "\xEF\xBB\xBFx,y\n1.5,-2\n30,4.25\n",
      "x;y\n1,5;-2\n30;4,25\n",
      "sep=;\nx;y;\n1.5;-2;\n30;4.25;\n;;\n",
      "x\ty\n1,5\t-2\n30\t4,25\n",
      "x|y\n1.5|-2\n30|4.25\n",
      "  x     y\n 1.5   -2 \n30 \t 4.25\n",
      "x y\n1,5 -2\n30 4,25\n",
      "x, y\n1.5, -2\n30,\t4.25\n",
      "x,y\n1.5,-2,\n30,4.25,\n",
      "\"x\",\"y\"\n\"1,5\",\"-2\"\n\"30\",\"4,25\"\n",
      "Survey, 2024\nSecond line\n\nx,y\n1.5,-2\n\n30,4.25\n\n",
      "Survey of 2024\nx y\n1.5 -2\n30 4.25\n",
      "x,y\nm,kg\n1.5,-2\n30,4.25\n",
      "Place,Load\nx,y\n1.5,-2\n30,4.25\n",
      "# made by hand\n# x y\n1.5 -2\n# a remark\n30 4.25\n",
      "x,y\n+15E\u22121,\u22122\n3.0D+01,.425e1\n",
      "name,x,y\n\"A, \"\"B\"\"\nC\",1.5,-2\n5\" nail,30,4.25\n",
      ",x,y\n0,1.5,-2\n1,30,4.25\n",
      "Unnamed: 0,x,y\n0,1.5,-2\n1,30,4.25\n",
      ",Unnamed: 0.1,Unnamed: 0,x,y\n0,0,0,1.5,-2\n1,1,1,30,4.25\n",
      " x y\n0 1.5 -2\n1 30 4.25\n",
      "x\ty\n1\t1.5\t-2\n2\t30\t4.25\n",
      "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 30 4.25\n",
      "day,x,remark,y\n2024-01-02,1.5,,-2\n03.01.2024,30,,4.25\n",
      utf16(u"\uFEFFx\ty\t\U0001F600\r\n1.5\t\u22122\ta\r\n30\t4.25\tb\r\n", false),
      utf16(u"\uFEFFx,y\n1.5,-2\n30,4.25\n", true),
      utf16(u"x,y\n1.5,-2\n30,4.25\n", false),
  };
  for (const std::string& file : files) {
    check_results(
        {{file, "f32 2x2: 1.5 -2 30 4.25"}, {file, "f32 2x2: -2 1.5 4.25 30", {.columns = {"Y", "X"}}}});
  }
  check_results({
      {"\"1,5\" \"-2\"\n\"30\" \"4,25\"\n", "f32 2x2: 1.5 -2 30 4.25"},
      {"1.5,-2\n30,4.25\n", "f32 2x2: 1.5 -2 30 4.25"},
      {"\xC9t\xE9 \x80;b\n1;2\n", "i32 1: 1", {.columns = {"été €"}}},
      {"a\x81\x8D\x8F\x90\x9Dz;\xE9\n1;\x96"
       "2\n",
       "i32 1x2: -2 1",
       {.columns = {"É", "a\uFFFDz"}}},
      {utf16(u"\uFEFFa\xD800z,b\n1,2\n", false), "i32 1: 1", {.columns = {"a\uFFFDz"}}},
      {"\xE9,x\n" + repeated("\xE9\xE8,1\n", 9000) +
           "\xE9,\x96"
           "2",
       "i32 9001:" + repeated(" 1", 9000) + " -2"},
      {"Βάρος;Высота;Łódź\n1;2;3\n", "i32 1x3: 3 2 1", {.columns = {"łÓDŹ", "высота", "ΒΆΡΟΣ"}}},
      {"Air temperature\n1,5\n2,25\n", "f32 2: 1.5 2.25", {.columns = {"air temperature"}}},
      {"x,y\n1,5\n2,25\n", "i32 2x2: 1 5 2 25"},
      {"1,5\n2,25\n", "i32 2x2: 1 5 2 25"},
      {"room,size\nHall 1,5\nHall 2,25\n", "i32 2: 5 25"},
      {"name,n\nsum,1\nb,2\n", "i32 2: 1 2"},
      {"sep=,\nx\n1\n2\n", "i32 2: 1 2"},
      {",0,1\n0,1.5,2\n1,3,4\n", "f32 2x2: 1.5 2 3 4"},
      {",0\n7,1.5\n9,3\n", "f32 2: 1.5 3", {.skip_missing = true}},
      {"\"2019\",\"2020\"\n1,2\n3,4\n", "i32 2: 2 4", {.columns = {"2020"}}},
      {"\"\",\"5\"\n\"1\",7\n\"2\",8\n", "i32 2: 7 8"},
      {"\"land\" \"2019\"\n\"Chad\" 7\n", "i32 1: 7"},
      {"\"1,5\",\"2,5\"\n3,4\n", "f32 2x2: 1.5 2.5 3 4"},
      {"\"10\",\"20\"\n\" 3\",\" 4\"\n", "i32 2x2: 10 20 3 4"},
      {"Survey of 2024\nChad 7\nMali 8\n", "i32 2: 7 8"},
      {"Na,inf\n1,2\n", "i32 1x2: 1 2"},
  });
}

TEST_CASE("text takes the form and the type that are asked for", "[formats]") {
  check_results({
      {"1\n2\n", "i32 2: 1 2"},
      {"1\n2\n", "i32 2x1: 1 2", {.form = Form::table}},
      {"1\n2\n", "i32 2x1: 1 2", {.form = Form::grid}},
      {"3 1 2\n", "i32 3: 3 1 2", {.form = Form::list}},
      {"3,1,2", "i32 1x3: 3 1 2", {.form = Form::table}},
      {"a,b\n1,2\n", "i32 1: 2", {.form = Form::list, .columns = {"2"}}},
      {"a,b\n", "i32 0:", {.form = Form::list}},
      {"a,b\n", "i32 0x2:"},
      {"a,b\n1,NA\n2,3\n,4\n", "i32 1x2: 2 3", {.skip_missing = true}},
      {"a,b\n1,nan\n2,inf\nNaN,4\n", "f32 1x2: 2 inf", {.skip_missing = true}},
      {"name,a,b\nx,1,2\nTotal,1,\n", "i32 1x2: 1 2", {.skip_missing = true}},
      {"a,b\n1,NA\n2,3\n", "i32 2: 1 2", {.columns = {"a"}}},
      {"5.0\n1e3\n-2147483648\n", "i32 3: 5 1000 -2147483648"},
      {"1\n3000000000\n", "f32 2: 1 3000000000"},
      {"1\n3000000001\n", "u32 2: 1 3000000001"},
      {"-1\n3000000001\n", "f32 2: -1 3000000000"},
      {"v\n1\n<NA>\n--\n\\N\n2\n", "i32 2: 1 2", {.skip_missing = true}},
      {"nan\n-Inf\n1\n-0\n", "f32 4: nan -inf 1 -0"},
      {"1\n4294967295\n", "u32 2: 1 4294967295", {.type = ElementType::u32}},
      {"18446744073709551615\n", "u64 1: 18446744073709551615", {.type = ElementType::u64}},
      {"31.95376472\n", "f64 1: 31.95376472", {.type = ElementType::f64}},
      // Just above half way between two floats: through a double, each would round down.
      {"1.00000005960464477539062500001\n", "f32 1: 1.0000001"},
      {"0.5\n16777217.000000001\n", "f32 2: 0.5 16777218"},
      {"a,b\n" + repeated("1,\n", 2000) + "2,3\n", "i32 1x2: 2 3", {.skip_missing = true}},
  });
}

TEST_CASE("doubtful text is refused with its line and the cause", "[formats]") {
  const std::string long_table = "a,b\n" + repeated("1.5,2\n", 3000);
  check_errors({
      {"", "file: the file is empty"},
      {" \n# nothing\n", "nothing but blank lines and comments"},
      {"some\nwords\n", "line 2: \"words\" holds no number"},
      {"Terms\nof\nuse\nfor\nall\nCopyright 1996 2011\n", "is not a table"},
      {"PK\3\4rest", "a zip archive"},
      {std::string("1\n2\0\n", 5), "line 2: has a zero byte"},
      {"a,b\n1,2\n", R"(choose from "a", "b" with --columns)", {.form = Form::list}},
      {"a,b\n1,2\n", R"(no column "c"; its columns are "a", "b")", {.columns = {"c"}}},
      {"a,a\n1,2\n", "columns 1 and 2 are both named", {.columns = {"a"}}},
      {"a,b\n1,2\n3,\n", "line 3: column \"b\" has no value; --skip-missing"},
      {"a\n1\n\"\"\n2\n", "line 3: column \"a\" has no value"},
      {"a\n\"\"\n2\n", "line 2: column \"a\" has no value"},
      {"a,b\n#N/A,2\n3,4\n", "line 2: column \"a\" has no value"},
      {"a,b\n1,oops\n3,4\n", R"(line 2: "oops" in column "b" is not a number)"},
      {"a,b\n1,oops\n3,4\n", "line 2", {.skip_missing = true}},
      {"a\noops\n3\n", "line 2: \"oops\" may be the header or a damaged value"},
      {"a\nabout 2\n3\n4\n", "line 2: \"about 2\" may be the header"},
      {"#DIV/0!\n3\n", "line 1: \"#DIV/0!\""},
      {"a,b\n1,$2\n3,$4\n", R"(line 2: "$2" in column "b" is not a plain number)"},
      {"a,b\n1\n2,3\n4,5\n", "line 2: \"1\" has 1 field, but other rows have 2"},
      {"a,b,c\n1,2\n3,4\n", "line 2: has 2 fields, but the header on line 1 has 3"},
      {"a,b\n1,5,2,5\n3,5,4,5\n", "line 2: has 4 fields, but the header on line 1 has 2"},
      {"1;2\n3,4\n5,6\n7,8\n", "line 1: \"1;2\" is a row of numbers, but unlike those from line 2 on"},
      {long_table + "3,4,5\n", "line 3002: \"3,4,5\" has 3 fields"},
      {long_table + "3,4x\n", "line 3002: \"4x\""},
      {"a,b\n1,\"x\n2,\"y\"\n3,z\n", "line 2: a quote is not closed"},
      {"a,b\n\"x\ny\",1\nz,\n", "line 4: column \"b\""},
      {"a\tb\n1,234\t2\n", "line 2: the comma in \"1,234\" may mark decimals or thousands"},
      {"a\n1,234\n12\n", "line 2: the comma in \"1,234\""},
      {"a\n1,234.5\n2,000.5\n", R"(line 2: "1,234.5" in column "a" is not a plain number)"},
      {"a\n1 234\n2 000\n", R"(line 2: "1 234" in column "a" is not a plain number)"},
      {"a;b\n1,5;2\n1.234;3\n", R"(line 3: "1.234" and "1,5" on line 2 have different decimal marks)"},
      {"1,5\n2\n3,25\n", "line 1: \"1,5\" may be one number or two"},
      {"1,05\n2,25\n", "may be one number or two"},
      {"name,n\na,1\nb,2\nTotal,3\n", "line 4: the last row, \"Total\", seems to sum up"},
      {"year,n\n2001,1\n2002,2\nTotal,3\n", "line 4: the last row, \"Total\"", {.columns = {"n"}}},
      {"id,name,n\n1,a,1\n2,b,2\n,\"Mean\",1.5\n", "line 4: the last row", {.columns = {"n"}}},
      {"Name;n\na;1\nb;2\nSumme;3\n", "line 4: the last row, \"Summe\""},
      {"name,n\na,1\nb,2\nTotal (all),3\n", "line 4: the last row"},
      {"name,n\na,1\nTotal,1\nSource: a survey,\n", "line 3: the last row", {.skip_missing = true}},
      {"city n\nNew York 5\nBoston 6\nParis 7\n", "line 2: \"New York 5\" has 3 fields"},
      {"x1, 2, 3\n", R"(line 1: "x1" is not a number)"},
      {",5,6\n1,2,3\n", "line 1: column 1 has no value; --header reads this line as names"},
      {"x\ty\n3\t1\t2\n7\t3\t4\n", "if the first column holds row names, give --header"},
      {"name,n\n#1,1\nb,2\n", "line 2: may be a comment or a row"},
      {"1\n2.5\n", "line 2: \"2.5\" in column 1 does not fit i32", {.type = ElementType::i32}},
      {"1\n2\n-1\n", "line 3: \"-1\" in column 1 does not fit u32", {.type = ElementType::u32}},
      {"1\n2147483648\n", "line 2: \"2147483648\"", {.type = ElementType::i32}},
      {"18446744073709551616\n", "does not fit u64", {.type = ElementType::u64}},
      {"1\n1e39\n", "line 2: \"1e39\" in column 1 does not fit f32"},
  });
}

TEST_CASE("the caller can say whether there is a header", "[formats]") {
  check_results({
      {"0\n7\n8\n", "i32 2: 7 8", {.header = true}},
      {"2019,2020\n1,2\n", "i32 1: 2", {.columns = {"2020"}, .header = true}},
      {"Rain\n2019;2020\n5;2\n", "i32 1x2: 5 2", {.header = true}},
      {"land,2019\nChad,7\n", "i32 1: 7", {.header = true}},
      {",5,6\n1,2,3\n", "i32 1x2: 2 3", {.header = true}},
      {"x\ty\n3\t1\t2\n7\t3\t4\n", "i32 2x2: 1 2 3 4", {.header = true}},
      {"x\n1\t5\n2\t6\n", "i32 2: 5 6", {.header = true}},
      {"Title\nx,y\n1,2\n", "i32 1x2: 1 2", {.header = true}},
      {"# x y\n1 2\n", "i32 1x2: 1 2", {.header = true}},
      {"1,2\n", "i32 0x2:", {.header = true}},
      {repeated("1,", 20'000) + "1\n", "i32 0x20001:", {.header = true}},
      {"\"10\",\"20\"\n3,4\n", "i32 2x2: 10 20 3 4", {.header = false}},
      {",0,1\n2,3,4\n", "i32 1x3: 2 3 4", {.skip_missing = true, .header = false}},
      // With no word, these are titles.
      {"Points\n0 5\n1 6\n", "i32 2x2: 0 5 1 6"},
      {"My points\n4 1 2\n7 3 4\n", "i32 2x3: 4 1 2 7 3 4"},
  });
  check_errors({
      {"1.5.\n2\n3\n", "line 1: \"1.5.\"", {.header = false}},
      {"x,y\n1,2\n", "line 1: \"x\" in column 1 is not a number", {.header = false}},
      {"x,y\n", "line 1: \"x,y\" holds no number", {.header = false}},
  });
}

TEST_CASE("a title costs numbered rows no column", "[formats]") {
  const std::string titled = "Sensor log\n1 20 3\n2 21 4\n";
  check_results({{titled, "i32 2x3: 1 20 3 2 21 4"}, {titled, "i32 2x2: 20 3 21 4", {.header = true}}});
  CHECK_THAT(Reading(titled).notes, contains("is skipped as a title") && contains("give --header"));
}

TEST_CASE("JSON and code are no tables, but a header alone is", "[formats]") {
  for (const char* const json : {R"({"v":{"0":1.5}})", "{}", "[]", "[1, 2, 3]\n", "[[1, 2],\n [3, 4]]\n",
                                 "{\"a\": 1 , \"b\": 2 }\n{\"a\": 3 , \"b\": 4 }\n"})
    check_errors({{json, "is JSON or a list in brackets"}});
  for (const char* const code : {"c(1, 2, 3)", "x=np.array([1.5])", "x <- y", "x = 5", "print(\"hi\")",
                                 "range(10)", "log(x);", "int main() { return 0; }", "<p>1.5</p>"})
    check_errors({{code, "is code, not a table"}});
  for (const char* const header : {"f(x),Temp(C)", "mass (kg);t [s];", "sex (1=male),n", "\"a=b\",c",
                                   "Sales (2019),Unnamed: 1", "[m],[s]"})
    check_results({{header, "i32 0x2:"}});
  check_results({{"[m],[s],note\n1,2,[a]\n3,4,[b]\n", "i32 2x2: 1 2 3 4"}});
}

TEST_CASE("notes tell once of what was rounded or passed over", "[formats]") {
  CHECK(Reading("x\n0.1\n3.1415927\n0.100000001\n1.000000000000000056e-01\n1e30\n").notes.empty());
  CHECK(Reading("0.5\n0.25\n0.123456789012\n16777217\n").notes ==
        "file, line 3: f32 loses digits: \"0.123456789012\" becomes 0.12345679\n");
  CHECK_THAT(Reading("0.5\n1.0000000000000002\n").notes, contains("line 2: f32 loses digits"));
  CHECK_THAT(Reading("a,b\n0.5,1\n16777217,\n", {.skip_missing = true}).notes, !contains("loses digits"));
  CHECK(Reading("nan\ninf\n", {.type = ElementType::f64}).notes.empty());
  CHECK_THAT(Reading("0.5\n1e-60\n").notes, contains("line 2: f32 loses digits"));
  CHECK_THAT(Reading("1\n9007199254740993\n", {.type = ElementType::f64}).notes,
             contains("f64 loses digits"));
  CHECK_THAT(Reading("name,x\na,1\n").notes, contains("left out: \"name\""));
  CHECK_THAT(Reading("My data\n\nx,y\n1,2\n").notes, contains("line 1: \"My data\" is skipped as a title"));
  CHECK_THAT(Reading("x\n1\n2\n\n3\n").notes, contains("line 4: blank rows"));
  CHECK_THAT(Reading("x\n\n2\n").notes, contains("line 2: blank rows"));
  CHECK_THAT(Reading("x;y\n1,234;2\n").notes, contains("\"1,234\" is read as a decimal mark"));
  CHECK_THAT(Reading("land,2019\nChad,7\n").notes, contains("line 1: is read as data"));
  CHECK_THAT(Reading("name,n\na,1\nMean,1\nSD,0\n").notes,
             contains("line 3: the row \"Mean\" is read as data"));
  CHECK_THAT(Reading("0,1\n1.5,2\n").notes, contains("line 1: \"0,1\" is read as data; if it is a header"));
  CHECK_THAT(Reading("0\n1.5\n").notes, contains("line 1: \"0\" is read as data"));
  CHECK_THAT(Reading("0\n7\n").notes, contains("if it is a header from pandas, give --header"));
  CHECK(Reading("0\n7\n", {.header = false}).notes.empty());
  CHECK_THAT(Reading("x\n1\nNA\nNA\n", {.skip_missing = true}).notes, contains("skipped, 2 in all"));
}

TEST_CASE("a very long row reads like a short one", "[formats]") {
  for (const std::string delimiter : {",", ", ", ";", "\t", " "}) {
    const std::string row = repeated("7" + delimiter, 20'000) + "-0.5";
    const std::string values = repeated(" 7", 20'000) + " -0.5";
    const std::string two_rows = (row + "\n").append(row);
    check_results({{row, "f32 20001:" + values},
                   {row + delimiter + "\r\n\r\n", "f32 20001:" + values},
                   {row + "\n# the end\n", "f32 20001:" + values},
                   {two_rows, "f32 2x20001:" + repeated(values, 2)},
                   {two_rows, "f32 2: -0.5 -0.5", {.columns = {"20001"}}}});
    check_errors({{two_rows + delimiter + "1", "has 20002 fields"},
                  {row, "in column 20001 does not fit i32", {.type = ElementType::i32}}});
  }
}

TEST_CASE("each row remembers its line", "[formats]") {
  const TemporaryFolder folder;
  const std::string path =
      folder.write("rows.csv", "x,y\r\n1,2\r\n3,4\r\n\r\n5,\r\n# remark\r\n6,7\r\n8,9\r\n");
  const formats::RowLines lines = load_array(path, {.skip_missing = true}).lines;
  std::vector<Index> each;
  while (const auto line = lines.line_of(std::ssize(each))) each.push_back(*line);
  CHECK(each == std::vector<Index>{2, 3, 7, 8});
  CHECK(load_array(folder.write("row.csv", "# remark\n1 2 3\n"), {}).lines.line_of(2) == 2);
}

TEST_CASE("a TSPLIB file gives its coordinates", "[formats]") {
  const std::string head = "NAME : tiny\nDIMENSION: 2\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n";
  check_results({
      {head + " 1 1.5e+01 2\n 2 3 -4.5\nEOF\n", "f32 2x2: 15 2 3 -4.5"},
      {head + "1 1 2\n2 3 4\nDEMAND_SECTION\n1 0\n2 9\n", "i32 2x2: 1 2 3 4"},
      {head + "1 1 2\n2 3 4", "i32 2: 2 4", {.columns = {"y"}}},
  });
  check_errors({
      {head + "1 1 2\n", "line 4: this section has 1 node, but DIMENSION is 2"},
      {head + "1 1 2\n2 3\n", "line 6: \"2 3\" is not a node"},
      {head + "1 1 2\n2 3 four\n", "line 6: \"four\""},
      {"NAME: m\nEDGE_WEIGHT_SECTION\n0 1 0\n", "no NODE_COORD_SECTION"},
  });
}

GPUDUEL_TEST("real files read to their known sums", "[formats]") {
  struct Known {
    std::string file;
    Shape shape;
    double sum;
    ReadOptions options;
  };
  const std::vector<Known> files{
      {"camera.png", {512, 512}, 33832495},
      {"basi0g08.png", {32, 32}, 130056},
      {"basn0g16.png", {32, 32}, 37857070},
      {"chessboard_GRAY_U8.npy", {200, 200}, 5100000},
      {"lab_array_a_2.npy", {5, 1, 3}, 57.3036396531},
      {"sunspots.csv", {309}, 15373.4, {.columns = {"sunactivity"}}},
      {"co2.csv", {2225}, 756816.5, {.columns = {"co2"}, .skip_missing = true}},
      {"iris.csv", {150, 4}, 2078.7},
      {"faithful.csv", {272, 2}, 20232.677},
      {"pumps.csv", {10, 2}, 425.24},
      {"lip-cancer.txt", {56, 2}, 1072.2, {.columns = {"Obs", "Exp"}}},
      {"airports.csv", {3376, 2}, -196413.0373},
      {"berlin52.tsp", {52, 2}, 68815},
  };
  for (const Known& known : files) {
    INFO(known.file);
    const Array<double> array = read_array<double>(data_file(known.file), known.options);
    double sum = 0;
    for (const double value : array) sum += value;
    CHECK(array.shape() == known.shape);
    CHECK(sum == Approx(known.sum).epsilon(1e-10));
  }
  CHECK_THROWS_WITH(read_array(data_file("co2.csv")), contains("line 8: column \"co2\" has no value"));
}

}  // namespace
}  // namespace gpuduel::testing
