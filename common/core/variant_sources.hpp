// A built-in variant's sources follow from its file's name, so that no list of them can go stale.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/registry.hpp>

namespace gpuduel {

/// `file`, and in turn whatever each file names: a shader or a header in quotes, that header's own source
/// file, and a variant of the same folder that it declares as `Variant NAME();`. The nearest file with a
/// shader stage or a kernel comes first. Only files that the registry has are listed.
std::vector<std::string> sources_from(const Registry& registry, const std::string& file);

/// Adds what a variant's file defines, with its sources.
void add_from_file(Registry& registry, const std::string& file, std::vector<Variant> variants);
void add_from_file(Registry& registry, const std::string& file, Variant variant);

}  // namespace gpuduel
