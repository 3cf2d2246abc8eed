#include <gpuduel/lab/cuda.hpp>

#include "problem.hpp"

void gpuduel::lab::drive() {
  const Problem problem;
  const Input<float> points(problem.points);
  const Input<float> starts(problem.starts);
  const Buffer<int> labels(problem.n);
  if (task() == "assign") {
    compute([&] { assign(points, starts, labels, problem.n, problem.d, problem.k); });
  } else {
    const Buffer<float> centres(problem.starts.size());
    const Buffer<float> sums(problem.starts.size());
    const Buffer<int> members(problem.k);
    compute([&] {
      lloyd(points, starts, centres, labels, sums, members, problem.n, problem.d, problem.k,
            problem.iterations);
    });
    problem.hand_in_centres(download(centres));
  }
  hand_in("labels", download(labels));
}
