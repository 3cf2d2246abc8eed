// When two arrays of a field agree. docs/duel.md states the rule.
#pragma once

#include <vector>

#include <gpuduel/verdict.hpp>

#include "duel/duel.hpp"

namespace gpuduel::app::duel {

/// The truth's values of a field and the other side's, with how far apart each pair may be.
class FieldPair {
 public:
  /// `writes` is how often the field has been rounded to its format since both sides were the same.
  FieldPair(const Field& field, Array<float> expected, Array<float> got, Index writes);

  const Field& field() const { return *field_; }
  const Array<float>& expected() const { return expected_; }
  const Array<float>& got() const { return got_; }
  const std::vector<double>& bounds() const { return bounds_; }
  const Verdict& verdict() const { return verdict_; }
  bool agrees() const { return verdict_.ok(); }

  /// Infinite where only one is finite, or they are not the same infinity.
  double error_at(Index index) const;
  bool differs_at(Index index) const { return error_at(index) > bounds_[index]; }

  // One for each channel.
  const std::vector<double>& largest_magnitudes() const { return magnitudes_; }
  std::vector<double> largest_errors() const;
  std::vector<double> largest_bounds() const;

 private:
  const Field* field_;
  Array<float> expected_;
  Array<float> got_;
  std::vector<double> magnitudes_;
  std::vector<double> bounds_;
  Verdict verdict_;
};

}  // namespace gpuduel::app::duel
