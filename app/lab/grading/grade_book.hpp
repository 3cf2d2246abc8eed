// The folder that `lab grade` writes. Several processes may share it, each grading other students.
#pragma once

#include <optional>

#include "lab/checking/results.hpp"
#include "lab/grading/download.hpp"
#include "lab/grading/submission.hpp"

namespace gpuduel::lab {

/// One student's work, ready to be graded.
struct Attempt {
  Student student;
  Submission submission;
  /// Changes with anything that the grade depends on, except the seed, which is one for the whole folder.
  std::string stamp;
};

struct Grade {
  double score = 0;
  double max_score = 0;
  std::vector<double> test_scores;
  /// Why the student needs attention, or else empty.
  std::string attention;
};

/// In the order of the attempts. Nothing for one that is not graded.
using Grades = std::vector<std::optional<Grade>>;

class GradeBook {
 public:
  /// The first to open the folder sets its seed. Throws InputError if it is for another lab or seed.
  GradeBook(fs::path folder, std::string lab, std::optional<std::uint64_t> seed);

  std::uint64_t seed() const { return seed_; }
  fs::path folder_of(const Student& student) const { return folder_ / "students" / student.label; }
  fs::path table() const { return folder_ / "grades.csv"; }

  /// Nothing if the grade is absent, damaged or out of date.
  std::optional<Grade> find(const Attempt& attempt) const;

  void record(const Attempt& attempt, const Results& results) const;

  /// From the grades on disk, whichever process gave them.
  Grades write_table(const std::vector<Attempt>& attempts, const std::vector<std::string>& tests) const;

 private:
  fs::path folder_;
  std::string lab_;
  std::uint64_t seed_ = 0;
};

}  // namespace gpuduel::lab
