// What `run` tells of clusters: the summary, the warnings and the picture.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/algorithms/kmeans.hpp>
#include <gpuduel/picture.hpp>

namespace gpuduel {

std::string summarise_clusters(const KMeans::Input& input, const KMeans::Output& output);
std::vector<std::string> warn_about_clusters(const KMeans::Input& input, const KMeans::Output& output);
Picture draw_clusters(const KMeans::Input& input, const KMeans::Output& output);

}  // namespace gpuduel
