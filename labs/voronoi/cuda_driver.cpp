#include <gpuduel/lab/cuda.hpp>

#include "request.hpp"

void gpuduel::lab::drive() {
  if (task() == "voronoi") {
    const int n = input("points").rows;
    const int width = grid_width();
    const int height = grid_height();
    const Input<float> sites(input("points"));
    const Buffer<int> labels(width * height);
    compute([&] { voronoi(sites, n, labels, width, height); });
    hand_in("labels", download(labels));
  } else {
    const int n = input("values").size();
    const int k = wanted_rank();
    const Input<float> values(input("values"));
    const Buffer<unsigned long long> tally(1);
    float value = 0;
    compute([&] { value = quick_select(values, n, k, tally); });
    hand_in("value", {value});
  }
}
