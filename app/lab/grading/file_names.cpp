#include "lab/grading/file_names.hpp"

#include <algorithm>

#include "formats/text/ascii.hpp"

namespace gpuduel::lab {
namespace {

std::string in_lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), formats::to_lower);
  return text;
}

/// The runs of letters and the runs of digits.
std::vector<std::string> words_of(const fs::path& name) {
  std::vector<std::string> words;
  const auto is_letter = [](char symbol) { return symbol >= 'a' && symbol <= 'z'; };
  char last = ' ';
  for (const char symbol : in_lower_case(name)) {
    const bool goes_on = is_letter(symbol) ? is_letter(last) : formats::is_digit(last);
    if (is_letter(symbol) || formats::is_digit(symbol))
      (goes_on ? words.back() : words.emplace_back()) += symbol;
    last = symbol;
  }
  return words;
}

}  // namespace

bool has_ending_of(const fs::path& file, const fs::path& name) {
  const std::string ending = in_lower_case(name.extension());
  const fs::path own = in_lower_case(file.filename());
  if (own.extension() != ".txt") return own.extension() == ending;
  // A copy's number may come between the two, as in "step.frag (1).txt".
  const std::string inner = own.stem().extension();
  return inner.substr(0, inner.find_first_of(" -(")) == ending;
}

std::string name_meant_by(const fs::path& file, const std::vector<std::string>& names) {
  if (std::ranges::count(names, file.filename().string()) > 0) return file.filename();
  const std::vector<std::string> words = words_of(file.stem());
  std::string meant;
  for (const std::string& name : names) {
    if (name.size() > meant.size() && has_ending_of(file, name) &&
        !std::ranges::search(words, words_of(fs::path(name).stem())).empty())
      meant = name;
  }
  return meant;
}

bool is_copy_of(const fs::path& file, const fs::path& name) {
  const std::string own = in_lower_case(file.filename());
  const std::string stem = in_lower_case(name.stem());
  if (!own.starts_with(stem) || !has_ending_of(file, name)) return false;
  // From the eighth copy on, Canvas adds a UUID in place of a number.
  const std::string added = own.substr(stem.size(), own.find('.', stem.size()) - stem.size());
  return added.empty() || (added.find_first_of(" -(") == 0 &&
                           added.find_first_not_of(" -()0123456789abcdef") == std::string::npos);
}

}  // namespace gpuduel::lab
