// The exact posterior of alpha and beta, by quadrature: with theta integrated out, each count is negative
// binomial. It shares nothing with any sampler.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <vector>

#include <gpuduel/algorithms/gibbs.hpp>

namespace gpuduel {

class Posterior {
 public:
  enum Parameter { alpha, beta };

  explicit Posterior(const Gibbs::Input& input) {
    for (Index row = 0; row < input.counts.size(); ++row) {
      ++rows_by_count_[input.counts[row]];
      Group& group = by_exposure_[input.exposures[row]];
      group = {.rows = group.rows + 1, .counts = group.counts + input.counts[row]};
    }

    const auto slice = [&](double log_alpha) {
      const double of_counts = log_alpha + count_terms(std::exp(log_alpha));
      return cover(std::log(input.b0), 120, [&](double log_beta) {
        return of_counts + log_beta + exposure_terms(std::exp(log_alpha), std::exp(log_beta));
      });
    };
    const std::vector<Cell> alphas =
        cover(std::log(input.a0), 60, [&](double at) { return log_total(slice(at)); });
    const double log_whole = log_total(alphas);
    const double width = alphas[1].at - alphas[0].at;
    for (const Cell& outer : alphas) {
      for (const Cell& inner : slice(outer.at))
        nodes_.push_back(
            {{std::exp(outer.at), std::exp(inner.at)}, width * std::exp(inner.log_mass - log_whole)});
    }
  }

  struct Moments {
    double mean = 0;
    double deviation = 0;
  };

  /// Of a function of one parameter.
  Moments moments(Parameter parameter,
                  const std::function<double(double)>& function = std::identity()) const {
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (const Node& node : nodes_) {
      total += node.mass;
      sum += node.mass * function(node.at[parameter]);
    }
    for (const Node& node : nodes_)
      squares += node.mass * std::pow(function(node.at[parameter]) - sum / total, 2);
    return {.mean = sum / total, .deviation = std::sqrt(squares / total)};
  }

 private:
  struct Group {
    double rows = 0;
    double counts = 0;
  };

  struct Cell {
    double at;
    double log_mass;
  };

  struct Node {
    double at[2];
    double mass;
  };

  double count_terms(double shape) const {
    double sum = 0;
    for (const auto& [count, rows] : rows_by_count_) sum += rows * log_rising(count, shape);
    return sum - std::lgamma(shape) * rows();
  }

  /// log(Gamma(count + shape) / Gamma(count + 1)). Far out the two nearly cancel, so a series takes over.
  static double log_rising(double count, double shape) {
    if (count < 1e6) return std::lgamma(count + shape) - std::lgamma(count + 1);
    return (count + 0.5) * std::log1p((shape - 1) / (count + 1)) +
           (shape - 1) * (std::log(count + shape) - 1) + (1 / (count + shape) - 1 / (count + 1)) / 12;
  }

  double rows() const {
    double total = 0;
    for (const auto& [count, rows] : rows_by_count_) total += rows;
    return total;
  }

  double exposure_terms(double shape, double rate) const {
    double sum = 0;
    for (const auto& [exposure, group] : by_exposure_)
      sum -= group.rows * shape * std::log1p(exposure / rate) + group.counts * std::log1p(rate / exposure);
    return sum;
  }

  static double log_total(const std::vector<Cell>& cells) {
    const double top = std::ranges::max(cells, {}, &Cell::log_mass).log_mass;
    double sum = 0;
    for (const Cell& cell : cells) sum += std::exp(cell.log_mass - top);
    return top + std::log(sum);
  }

  /// Equal cells over the part of (high - reach, high) that holds the mass of a density with one peak.
  static std::vector<Cell> cover(double high, double reach,
                                 const std::function<double(double)>& log_density) {
    const auto cut = [&](int count) {
      std::vector<Cell> cells;
      for (int i = 0; i < count; ++i) {
        const double at = high - reach + (i + 0.5) * reach / count;
        cells.push_back({at, log_density(at) + std::log(reach / count)});
      }
      return cells;
    };
    constexpr int coarse_cells = 16;
    for (bool shrinks = true; shrinks && reach > 1e-9;) {
      const std::vector<Cell> cells = cut(coarse_cells);
      const double floor = std::ranges::max(cells, {}, &Cell::log_mass).log_mass - 16;
      const auto matters = [&](const Cell& cell) { return cell.log_mass >= floor; };
      const double low =
          std::max(high - reach, std::ranges::find_if(cells, matters)->at - reach / coarse_cells);
      high = std::min(high,
                      std::ranges::find_if(cells.rbegin(), cells.rend(), matters)->at + reach / coarse_cells);
      shrinks = high - low < reach / 2;
      reach = high - low;
    }
    return cut(64);
  }

  std::map<double, double> rows_by_count_;
  std::map<double, Group> by_exposure_;
  std::vector<Node> nodes_;
};

}  // namespace gpuduel
