// Picking a lab's files out of whatever a student handed in.
#pragma once

#include "lab/grading/listing.hpp"

namespace gpuduel::lab {

struct Submission {
  /// The lab's files, some of which may be absent, and the student's own headers.
  Files work;
  /// For each of those, the file that was taken for it.
  std::map<std::string, fs::path> origins;
  /// Why a person should look: something is missing, or the choice was not clear.
  std::vector<std::string> doubts;
};

/// `starter` has the files to look for, as the student was given them.
Submission collect(const Files& starter, Listing handed_in);

/// Such as "heat.cu from lab.zip/Heat (1).cu", for each file.
std::vector<std::string> origins_in_words(const Submission& submission);

}  // namespace gpuduel::lab
