// The `lab` commands.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/option.hpp>

#include "commands/invocation.hpp"
#include "core/shard.hpp"
#include "formats/output_file.hpp"
#include "lab/checking/checking.hpp"
#include "lab/checking/testing.hpp"
#include "lab/grading/base_image.hpp"
#include "lab/grading/export.hpp"
#include "lab/grading/grading.hpp"
#include "lab/handout.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::app {
namespace {

constexpr const char* lab_help = "A name from `lab list`, or a lab's folder";

void declare_backends(const Syntax& command, std::vector<std::string>& backends) {
  command.list(
      {"--on", "BACKENDS", "Only on these of gl, cuda and cuda-sim; else gl, and cuda if there is a GPU"},
      backends, ',');
}

void declare_seed(const Syntax& command, std::optional<std::uint64_t>& seed, const std::string& help) {
  command.text({"--seed", "S", help}, [&seed](const std::string& text) { from_text(text, seed); });
}

/// The lab works without them, so a machine that cannot count gets only a note.
lab::Files counts_to_hand_out(const Registry& registry, const lab::Lab& lab, Console& console) {
  try {
    const lab::CountsByPart counts = lab::count_solution(registry, lab);
    return counts.empty() ? lab::Files{} : lab::Files{{lab::counts_file, lab::counts_json(counts)}};
  } catch (const Error& error) {
    console.note(fmt::format("the solution's counts are left out: {}", error.what()));
    return {};
  }
}

void declare_stock_list(const Syntax& family) {
  family.command("list", "Show the stock labs, in the order of teaching", [](Console& console) {
    std::vector<Row> rows;
    for (const lab::fs::path& folder : lab::stock_lab_folders())
      rows.push_back({folder.filename(), lab::read_lab(folder).title});
    console.print(lay_out(rows, 2));
    console.note("to vary a lab, copy its folder from " +
                 lab::fs::canonical(lab::installed(lab::stock_labs)).string());
    return fine;
  });
}

void declare_start(const Syntax& family, const Registry& registry) {
  struct Request {
    std::string lab;
    std::string folder;
    bool solution = false;
  };
  const auto request = std::make_shared<Request>();
  const Syntax command = family.command(
      "start", "Put a lab's handout and starter files in a folder", [request, &registry](Console& console) {
        if (request->folder.empty()) throw InputError("the folder needs a name");
        const lab::Lab lab = lab::open_lab(registry, request->lab);
        lab::start_folder(request->folder, lab::student_folder(registry, lab, request->solution));
        if (const lab::fs::path own = lab::fs::path(request->folder) / lab::lab_subfolder;
            !exists(own / lab::counts_file))
          lab::write_folder(own, counts_to_hand_out(registry, lab, console));
        console.print(fmt::format("Read {}, and edit these files: {}\nThen run: gpuduel lab check {}\n",
                                  (lab::fs::path(request->folder) / "README.md").string(),
                                  fmt::join(lab.student_files, ", "), lab::shell_word(request->folder)));
        return fine;
      });
  command.word("lab", lab_help, request->lab, Need::required);
  command.word("folder", "Made if need be. Nothing in it is overwritten", request->folder, Need::required);
  command.flag("--solution", "The solution, in place of the starter files", request->solution);
}

void declare_new(const Syntax& family) {
  const auto folder = std::make_shared<std::string>();
  const Syntax command = family.command(
      "new", "Write a small lab with a problem of its own, to start yours from", [folder](Console& console) {
        if (folder->empty()) throw InputError("the folder needs a name");
        // Its last part, however the path ends.
        const lab::fs::path name =
            (lab::fs::absolute(*folder) / "").lexically_normal().parent_path().filename();
        lab::start_folder(*folder, lab::new_lab(name));
        console.print(
            fmt::format("Wrote a lab that works. Change problem.cpp, lab.json, the drivers, solution/, "
                        "starter/ and the handout.\n"
                        "This tries the solution on every test: gpuduel lab check {}\n",
                        lab::shell_word(*folder)));
        return fine;
      });
  command.word("folder", "Made if need be. Nothing in it is overwritten", *folder, Need::required);
}

/// What `check` and `hint` share.
void declare_student_folder(const Syntax& command, lab::CheckRequest& request) {
  command.word("folder", "What `lab start` made; or a lab's own folder, for its solution", request.folder,
               Need::required);
  declare_backends(command, request.backends);
  command.text({"--test", "NAME", "Only this task, part or test, such as heat, heat/gl or heat/gl/edges"},
               request.test);
}

void declare_check(const Syntax& family, const Registry& registry) {
  const auto request = std::make_shared<lab::CheckRequest>();
  const Syntax command = family.command(
      "check", "Test the work in a folder. Exit code 0 when all tests pass, else 1",
      [request, &registry](Console& console) { return lab::check(registry, *request, console); });
  declare_student_folder(command, *request);
  command.text({"--size", "SIZE", "In place of the tests' own sizes"}, [request](const std::string& size) {
    constexpr Index most = Index{1} << 21;  // Much more would pass the limits on a test, whatever the code.
    if (const Index count = element_count(parse_size(size)); count < 1 || count > most)
      throw InputError("a test takes a size from 1 to 2^21");
    request->size = size;
  });
  declare_seed(command, request->seed, "Of the inputs; else a new one each time");
  command.flag("--watch", "Check again whenever a file is saved", request->watch);
  command.flag("--json", "Print JSON", request->json);
}

void declare_hint(const Syntax& family, const Registry& registry) {
  const auto request = std::make_shared<lab::CheckRequest>();
  declare_student_folder(family.command("hint", "Show the next hint for the first part that fails",
                                        [request, &registry](Console& console) {
                                          return lab::hint(registry, *request, console);
                                        }),
                         *request);
}

void declare_grade(const Syntax& family, const Registry& registry) {
  struct Request {
    std::string lab;
    std::vector<std::string> backends;
    lab::GradingRequest grading;
  };
  const auto request = std::make_shared<Request>();
  const Syntax command = family.command(
      "grade", "Grade a class's submissions. Run it again to resume", [request, &registry](Console& console) {
        const lab::Lab lab = lab::open_lab(registry, request->lab);
        const std::vector<lab::Target> targets = lab::choose_targets(registry, lab, request->backends);
        std::string backends;
        for (const lab::Target& target : targets)
          backends += (backends.empty() ? "" : " and ") + target.backend;
        console.note(fmt::format("grading by {}, on {}", lab.folder.string(), backends));
        lab::grade(registry, lab, targets, request->grading, console);
        return fine;
      });
  command.word("lab", lab_help, request->lab, Need::required);
  command.word("submissions", "Canvas's or Moodle's download, or a folder for each student; zipped or not",
               request->grading.submissions, Need::required);
  command.text({"-o,--output", "FOLDER", "Gets grades.csv and each student's feedback", Need::required},
               request->grading.out);
  declare_seed(command, request->grading.seed,
               "Of the inputs; else a secret one, which the output folder keeps");
  declare_backends(command, request->backends);
  command.text({"--shard", "I/N", "Only every Nth student, from the Ith. Give all shards one output folder"},
               [request](const std::string& text) { request->grading.shard = parse_shard(text); });
  command.footer("Submissions run with your rights. The limits on them are no security sandbox.");
}

void declare_export(const Syntax& family, const Registry& registry) {
  struct Request {
    std::string lab;
    std::string out;
    bool student = false;
    bool gradescope = false;
  };
  const auto request = std::make_shared<Request>();
  const Syntax command = family.command(
      "export", "Pack a lab for students or for Gradescope", [request, &registry](Console& console) {
        if (request->student == request->gradescope)
          throw InputError("choose one of --student and --gradescope");
        const lab::Lab lab = lab::open_lab(registry, request->lab);
        require_writable(request->out);
        const lab::Files counts = counts_to_hand_out(registry, lab, console);
        const lab::Files package = request->student
                                       ? lab::student_package(registry, lab, counts)
                                       : lab::gradescope_package(lab, counts, lab::secret_seed());
        lab::write_zip(request->out, package);
        if (const std::optional<std::string> warning = lab::base_image_warning(package))
          console.note(*warning);
        return fine;
      });
  command.word("lab", lab_help, request->lab, Need::required);
  command.flag("--student", "The handout and starter files, with no solution", request->student);
  command.flag("--gradescope", "An autograder, with this program in it", request->gradescope);
  command.text({"-o,--output", "FILE.zip", "Where to write it", Need::required}, request->out);
}

}  // namespace

void declare_lab(const Syntax& program, const Invocation& invocation) {
  const Syntax family = program.family("lab", "Take, check and grade the labs of a course");
  declare_stock_list(family);
  declare_start(family, invocation.registry);
  declare_check(family, invocation.registry);
  declare_hint(family, invocation.registry);
  declare_new(family);
  declare_grade(family, invocation.registry);
  declare_export(family, invocation.registry);
}

}  // namespace gpuduel::app
