#include "lab/grading/submission.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

#include "core/printable.hpp"
#include "formats/text/encoding.hpp"
#include "lab/grading/file_names.hpp"
#include "lab/own_headers.hpp"

namespace gpuduel::lab {
namespace {

constexpr std::uintmax_t most_source_bytes = megabyte;
constexpr std::size_t most_candidates = 16;
constexpr std::size_t most_files_named = 8;

/// A file that may be the one that is looked for.
struct Candidate {
  fs::path path;
  std::string text;
};

bool is_same_text(std::string a, std::string b) {
  std::erase(a, '\r');
  std::erase(b, '\r');
  return a == b;
}

/// Lower is better: the very name, and then the fewest folders down.
std::pair<bool, std::ptrdiff_t> rank_of(const fs::path& file, const fs::path& name) {
  return {file.filename() != name.filename(), std::distance(file.begin(), file.end())};
}

/// A student's copy of the lab has the starters, under the same names.
void drop_copies_of_lab(std::vector<ListedFile>& files) {
  std::set<fs::path> labs;
  for (const ListedFile& file : files) {
    if (file.path.filename() == "lab.json") labs.insert(file.path.parent_path());
  }
  std::erase_if(files, [&](const ListedFile& file) {
    const fs::path folder = file.path.parent_path();
    return (folder.filename() == "starter" || folder.filename() == "solution") &&
           labs.contains(folder.parent_path());
  });
}

class Collector {
 public:
  Collector(const Files& starter, Listing handed_in)
      : starter_(starter), listing_(with_zips_opened(std::move(handed_in))) {
    drop_copies_of_lab(listing_.files);
    for (const auto& [name, text] : starter) names_.push_back(name);
  }

  Submission run() && {
    for (const std::string& name : names_) take_lab_file(name);
    found_.work = with_own_headers(
        std::move(found_.work),
        [&](const std::string& root, const std::string& header) { return take_header(root, header); });
    for (const auto& [name, rival] : rivals_) {
      const auto is_rival = [&rival = rival](const auto& origin) { return origin.second == rival; };
      if (std::ranges::none_of(found_.origins, is_rival))
        doubt(fmt::format("{} may be {} instead, which differs", name, rival.string()));
    }
    for (const std::string& name : names_) look_beside_starter(name);
    if (!missing_.empty()) explain_missing();
    return std::move(found_);
  }

 private:
  using Filter = std::function<bool(const fs::path&)>;

  void doubt(const std::string& text) {
    if (std::string line = printable(text); std::ranges::count(found_.doubts, line) == 0)
      found_.doubts.push_back(std::move(line));
  }

  std::optional<std::string> text_of(const ListedFile& file) {
    try {
      const ReadOptions options;
      const formats::Source source(file.path, options);
      if (file.bytes > most_source_bytes) source.fail("is larger than 1 MB");
      return formats::to_utf8(file.read(), source);
    } catch (const InputError& error) {
      doubt(error.what());
      return {};
    }
  }

  /// The best first, and only one of several with the same text.
  std::vector<Candidate> candidates_for(const std::string& name, const Filter& fits) {
    std::vector<const ListedFile*> files;
    for (const ListedFile& file : listing_.files) {
      if (fits(file.path)) files.push_back(&file);
    }
    std::ranges::sort(files, {},
                      [&](const ListedFile* file) { return std::pair(rank_of(file->path, name), file); });
    if (files.size() > most_candidates) {
      doubt(fmt::format("{} files could be {}", files.size(), name));
      files.resize(most_candidates);
    }
    std::vector<Candidate> candidates;
    for (const ListedFile* file : files) {
      std::optional<std::string> text = text_of(*file);
      const auto is_same = [&](const Candidate& other) { return is_same_text(other.text, *text); };
      if (text && std::ranges::none_of(candidates, is_same))
        candidates.push_back({file->path, std::move(*text)});
    }
    return candidates;
  }

  /// Nothing if the best two are as likely.
  std::optional<std::string> take_best(const std::string& name, const std::vector<Candidate>& candidates) {
    const Candidate& best = candidates.front();
    if (candidates.size() > 1 && rank_of(best.path, name) == rank_of(candidates[1].path, name)) {
      doubt(fmt::format("{} could be {} or {}, so neither is taken", name, best.path.string(),
                        candidates[1].path.string()));
      return {};
    }
    found_.origins[name] = best.path;
    for (std::size_t i = 1; i < candidates.size(); ++i) rivals_.emplace_back(name, candidates[i].path);
    return best.text;
  }

  void take_lab_file(const std::string& name) {
    std::vector<Candidate> candidates =
        candidates_for(name, [&](const fs::path& file) { return name_meant_by(file, names_) == name; });
    const auto has_same_ending = [&](const fs::path& file) { return has_ending_of(file, name); };
    const bool is_guess = candidates.empty() && std::ranges::count_if(names_, has_same_ending) == 1;
    if (is_guess) candidates = candidates_for(name, has_same_ending);
    if (candidates.size() > 1)
      std::erase_if(candidates,
                    [&](const Candidate& one) { return is_same_text(one.text, starter_.at(name)); });

    if (candidates.empty()) {
      missing_.push_back(name);
    } else if (std::optional<std::string> text = take_best(name, candidates)) {
      if (text->empty()) doubt(candidates.front().path.string() + " is empty");
      found_.work[name] = std::move(*text);
      if (is_guess)
        doubt(fmt::format("{} is missing, and {} is taken for it by its ending alone", name,
                          candidates.front().path.string()));
    }
  }

  /// Canvas keeps no folders and renames what is handed in again, so a header may be anywhere.
  std::optional<std::string> take_header(const std::string& root, const std::string& header) {
    const fs::path in_place = found_.origins.at(root).parent_path() / header;
    std::vector<Candidate> candidates =
        candidates_for(header, [&](const fs::path& file) { return file == in_place; });
    if (candidates.empty())
      candidates = candidates_for(header, [&](const fs::path& file) { return is_copy_of(file, header); });
    return candidates.empty() ? std::nullopt : take_best(header, candidates);
  }

  /// A student who hands in the untouched starter may have done the work in another file.
  void look_beside_starter(const std::string& name) {
    const auto taken = found_.work.find(name);
    if (taken == found_.work.end() || !is_same_text(taken->second, starter_.at(name))) return;
    const auto other = std::ranges::find_if(listing_.files, [&](const ListedFile& file) {
      const auto is_its_origin = [&](const auto& origin) { return origin.second == file.path; };
      return has_ending_of(file.path, name) && name_meant_by(file.path, names_).empty() &&
             std::ranges::none_of(found_.origins, is_its_origin);
    });
    if (other != listing_.files.end()) {
      doubt(
          fmt::format("{} is the untouched starter, and the work may be in {}", name, other->path.string()));
    } else if (!listing_.problems.empty()) {
      doubt(fmt::format("{} is the untouched starter, and {}", name, listing_.problems.front()));
    }
  }

  void explain_missing() {
    doubt(fmt::format("{} {} missing", fmt::join(missing_, " and "), missing_.size() == 1 ? "is" : "are"));
    const std::vector<std::string>& problems = listing_.problems;
    for (std::size_t i = 0; i < std::min(problems.size(), most_files_named); ++i) doubt(problems[i]);
    std::vector<std::string> names;
    for (const ListedFile& file : listing_.files) {
      if (names.size() <= most_files_named)
        names.push_back(names.size() < most_files_named ? file.path : "...");
    }
    if (!names.empty()) doubt(fmt::format("the files are {}", fmt::join(names, ", ")));
  }

  const Files& starter_;
  Listing listing_;
  std::vector<std::string> names_;
  Submission found_;
  std::vector<std::string> missing_;
  /// A name, and a file for it that lost to a better one. It may yet turn out to be a header.
  std::vector<std::pair<std::string, fs::path>> rivals_;
};

}  // namespace

Submission collect(const Files& starter, Listing handed_in) {
  return Collector(starter, std::move(handed_in)).run();
}

std::vector<std::string> origins_in_words(const Submission& submission) {
  std::vector<std::string> lines;
  lines.reserve(submission.origins.size());
  for (const auto& [name, origin] : submission.origins)
    lines.push_back(printable(name + " from " + origin.string()));
  return lines;
}

}  // namespace gpuduel::lab
