// Whose files are whose, in a download from Canvas or Moodle or in a folder of students' folders.
#pragma once

#include "lab/grading/listing.hpp"
#include "terminal/console.hpp"

namespace gpuduel::lab {

struct Student {
  std::string name;
  /// Canvas's or Moodle's, or else empty.
  std::string id;
  /// Only Canvas tells.
  bool is_late = false;
  /// Different for each student, and a plain name for a folder.
  std::string label;
};

struct HandIn {
  Student student;
  /// By the names that the student gave them.
  Listing files;
};

/// `path` is a folder or a zip. In the order of the labels. What is nobody's gets a note, and `out` is passed
/// over. Throws InputError if there is no student.
std::vector<HandIn> read_download(const fs::path& path, const fs::path& out, app::Console& console);

}  // namespace gpuduel::lab
