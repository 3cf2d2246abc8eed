// Runs the program in instrumented/, and holds its reports to what its source says.
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <regex>
#include <sstream>

#include <fmt/format.h>

#include <gpuduel/testing.hpp>
#include <simulator/findings.hpp>

#include "user_code/folders.hpp"

namespace gpuduel::simulator {
namespace {

using testing::Approx;
using testing::contains;

struct ProgramRun {
  int status;
  std::string json;
  Findings findings = findings_from_json(json);
};

ProgramRun run_program(const std::string& part, const std::string& order = "varied") {
  if (!std::filesystem::exists(INSTRUMENTED_PROGRAM))
    testing::skip("the instrumented program is only in the build folder");
  const user_code::ScratchFolder scratch;
  const std::string report = scratch.path() / "report.json";
  const std::string command = fmt::format("ulimit -c 0; GPUDUEL_SIM_ORDER={} exec '{}' {} '{}'", order,
                                          INSTRUMENTED_PROGRAM, part, report);
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
  return {status, user_code::read_file(report)};
}

/// By line, such as "race: ...".
std::map<int, std::string> planted_in(const std::string& file) {
  const std::regex mark("; +// ((race|out-of-bounds|uninitialised|wrong-memory|barrier|launch|note): .*)");
  std::istringstream source(user_code::read_file(INSTRUMENTED_SOURCES + file));
  std::map<int, std::string> planted;
  std::string line;
  for (int number = 1; std::getline(source, line); ++number) {
    if (std::smatch match; std::regex_search(line, match, mark)) planted[number] = match[1];
  }
  return planted;
}

void check_against_source(const std::string& part, const std::string& order, bool checks_messages) {
  CAPTURE(order);
  const ProgramRun run = run_program(part, order);
  CHECK(run.status == 0);
  std::map<int, std::string> planted = planted_in(part + ".cu");
  const auto check = [&](const SourceLine& where, std::string_view kind, const std::string& message) {
    CAPTURE(where.line, kind, message);
    CHECK(where.file.ends_with('/' + part + ".cu"));
    const auto mark = planted.extract(where.line);
    CHECK(!mark.empty());
    if (mark.empty()) return;
    CHECK(mark.mapped().substr(0, mark.mapped().find(':')) == kind);
    if (checks_messages) CHECK_THAT(message, contains(mark.mapped().substr(mark.mapped().find(':') + 2)));
  };
  for (const Fault& fault : run.findings.faults) check(fault.where, name_of(fault.kind), fault.message);
  for (const Note& note : run.findings.notes) check(note.where, "note", note.message);
  for (const auto& [line, mark] : planted) FAIL_CHECK("nothing was found on line " << line << ": " << mark);
}

GPUDUEL_TEST("the checker finds each planted race, and none in the twins", "[simulator][checker]") {
  check_against_source("races", "varied", true);
  for (const char* order : {"forwards", "7"}) check_against_source("races", order, false);
}

GPUDUEL_TEST("the checker finds each planted misuse of memory, and goes on", "[simulator][checker]") {
  check_against_source("memory", "varied", true);
  check_against_source("memory", "forwards", false);
}

GPUDUEL_TEST("one seed gives one report", "[simulator][checker]") {
  const ProgramRun run = run_program("races", "5");
  CHECK(run.json == run_program("races", "5").json);
  CHECK(run.json == to_json(run.findings));
  CHECK_THAT(describe_faults(run.findings),
             contains("races.cu:11: race: kernel add_plainly: ") && contains("11 | *out += 1;"));
}

GPUDUEL_TEST("a crash leaves a report, with the line that crashed", "[simulator][checker]") {
  const ProgramRun run = run_program("crash");
  CHECK((WIFSIGNALED(run.status) && WTERMSIG(run.status) == SIGABRT));
  REQUIRE(run.findings.faults.size() == 2);
  CHECK(run.findings.faults[0].kind == FaultKind::wrong_memory);
  CHECK_THAT(describe_faults(run.findings),
             contains("kernel crash: thread 0 of block 0 aborted") && contains("| __builtin_abort();"));
}

std::vector<std::uint64_t> numbers_of(const Traffic& traffic) {
  return {traffic.requests, traffic.transfers, traffic.ideal_transfers};
}

GPUDUEL_TEST("the counters count requests, sectors, wavefronts and lanes", "[simulator][checker]") {
  using Numbers = std::vector<std::uint64_t>;
  const Findings findings = run_program("counted").findings;
  CHECK(findings.faults.empty());
  REQUIRE(findings.notes.size() == 1);
  CHECK_THAT(findings.notes[0].message, contains("Event times"));
  const std::vector<LaunchCounts>& launches = findings.launches;
  REQUIRE(launches.size() == 9);

  CHECK(numbers_of(launches[0].counts.global_loads) == Numbers{2, 8, 8});
  CHECK(numbers_of(launches[1].counts.global_loads) == Numbers{2, 10, 8});
  CHECK(numbers_of(launches[2].counts.global_loads) == Numbers{2, 64, 8});
  CHECK(numbers_of(launches[2].counts.global_stores) == Numbers{2, 8, 8});
  CHECK(numbers_of(launches[3].counts.global_loads) == Numbers{1, 16, 16});

  CHECK(launches[4].kernel == "transpose<0>");
  CHECK(numbers_of(launches[4].counts.shared_stores) == Numbers{32, 32, 32});
  CHECK(numbers_of(launches[4].counts.shared_loads) == Numbers{32, 1024, 32});
  CHECK(numbers_of(launches[5].counts.shared_loads) == Numbers{32, 32, 32});
  CHECK(numbers_of(launches[6].counts.shared_stores) == Numbers{1, 2, 2});
  CHECK(numbers_of(launches[6].counts.shared_loads) == Numbers{1, 1, 1});
  CHECK(launches[4].counts.barriers == 1);
  CHECK(launches[5].shared_bytes == 32 * 33 * 4);

  const auto conflicts = std::ranges::find_if(
      launches[4].lines, [](const LineCounts& line) { return line.counts.shared_loads.requests > 0; });
  REQUIRE(conflicts != launches[4].lines.end());
  CHECK(conflicts->where.line == 17);

  CHECK(launches[7].counts.atomics == 12'800);
  CHECK(launches[7].counts.global_atomics == 12'800);
  CHECK(launches[7].counts.active_lanes() == 32);
  CHECK(launches[8].counts.atomics == 3'200);
  CHECK(launches[8].counts.active_lanes() == Approx(8).margin(1));

  // Of 48 warps: one block of 32; 16 blocks of 2; and 2 blocks of 2, since 100 KB holds no third.
  CHECK(launches[4].occupancy == Approx(32.0 / 48));
  CHECK(launches[7].occupancy == Approx(32.0 / 48));
  CHECK(launches[8].occupancy == Approx(4.0 / 48));

  CHECK_THAT(describe_counts({launches[2]}), contains("32 sectors a request; 4 would do") &&
                                                 contains("counted.cu:7: out[threadIdx.x] = in[") &&
                                                 contains("4 sectors a request, which is ideal"));
}

GPUDUEL_TEST("a report that is not one is refused", "[simulator][checker]") {
  for (const char* json :
       {"", "{}", R"({"format": 2, "faults": [], "notes": [], "launches": []})",
        R"({"format": 1, "faults": [{"kind": "odd", "file": "", "line": 0, "message": ""}]})"}) {
    CHECK_THROWS_AS(findings_from_json(json), InputError);
  }
}

}  // namespace
}  // namespace gpuduel::simulator
