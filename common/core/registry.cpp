#include <gpuduel/registry.hpp>

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/backend.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>

#include "core/cpu_backend.hpp"

namespace gpuduel {
namespace {

std::string key_of(const std::shared_ptr<const Algorithm>& algorithm) { return algorithm->name; }
std::string key_of(const BackendInfo& backend) { return backend.name; }
std::string key_of(const Variant& variant) { return variant.id(); }

template <class Item>
const Item* find_item(const std::vector<Item>& items, std::string_view key) {
  const auto found = std::ranges::find_if(items, [&](const Item& item) { return key_of(item) == key; });
  return found == items.end() ? nullptr : &*found;
}

template <class Item>
const Item& item_named(const std::vector<Item>& items, std::string_view key, std::string_view missing) {
  if (const Item* item = find_item(items, key)) return *item;
  std::vector<std::string> keys;
  keys.reserve(items.size());
  for (const Item& item : items) keys.push_back(key_of(item));
  throw InputError(fmt::format("{} '{}'; choose from {}", missing, key, fmt::join(keys, ", ")));
}

template <class Item>
void require_new(const std::vector<Item>& items, std::string_view key) {
  if (find_item(items, key) != nullptr) throw std::logic_error(fmt::format("'{}' is registered twice", key));
}

/// The algorithm with its truth as its reference, on a device that is opened when it is first needed.
std::shared_ptr<const Algorithm> judged_by_truth(Algorithm algorithm, const Variant& truth,
                                                 const BackendInfo& backend) {
  algorithm.reference = [contract = std::make_shared<const Algorithm>(algorithm), truth, open = backend.open,
                         device = std::shared_ptr<Device>()](const std::any& input) mutable {
    const FloatMode plain_ieee(Subnormals::keep);
    if (!device) device = open({});
    Run run(device, contract, truth, input);
    run.upload(input);
    run.compute();
    return run.download();
  };
  return std::make_shared<const Algorithm>(std::move(algorithm));
}

}  // namespace

Registry::Registry() { add(cpu_backend()); }

void Registry::add(Algorithm algorithm) {
  require_new(algorithms_, algorithm.name);
  if (algorithm.inputs.empty() || algorithm.outputs.empty() || algorithm.patterns.empty() ||
      !algorithm.work || static_cast<bool>(algorithm.reference) != algorithm.truth.empty()) {
    throw std::logic_error(
        algorithm.name + " needs inputs, outputs, patterns, its least work, and a reference or else a truth");
  }
  algorithms_.push_back(std::make_shared<const Algorithm>(std::move(algorithm)));
  if (algorithms_.back()->reference) add(reference_variant(algorithms_.back()));
}

void Registry::add(BackendInfo backend) {
  require_new(backends_, backend.name);
  backends_.push_back(std::move(backend));
}

void Registry::add(Variant variant) {
  require_new(variants(variant.algorithm), variant.id());
  std::ignore = backend(variant.backend);
  variants_.push_back(std::move(variant));

  const Variant& added = variants_.back();
  std::shared_ptr<const Algorithm>& contract = *std::ranges::find(algorithms_, algorithm(added.algorithm));
  if (contract->truth == added.id()) contract = judged_by_truth(*contract, added, backend(added.backend));
}

const std::shared_ptr<const Algorithm>& Registry::algorithm(std::string_view name) const {
  for (const auto& each : algorithms_) {
    if (!name.empty() && each->other_spelling == name) return each;
  }
  return item_named(algorithms_, name, "there is no algorithm");
}

const BackendInfo& Registry::backend(std::string_view name) const {
  return item_named(backends_, name, "there is no backend");
}

std::vector<Variant> Registry::variants(std::string_view algorithm) const {
  const std::string& name = this->algorithm(algorithm)->name;
  std::vector<Variant> found;
  for (const BackendInfo& backend : backends_) {
    for (const Variant& variant : variants_) {
      if (variant.algorithm == name && variant.backend == backend.name) found.push_back(variant);
    }
  }
  return found;
}

std::vector<Variant> Registry::variants(std::string_view algorithm, std::string_view backend) const {
  const BackendInfo& info = this->backend(backend);
  const std::string& owner = info.mode_of.empty() ? info.name : info.mode_of;
  std::vector<Variant> found = variants(algorithm);
  std::erase_if(found, [&](const Variant& variant) { return variant.backend != owner; });
  for (Variant& variant : found) variant.backend = info.name;
  return found;
}

Variant Registry::variant(std::string_view algorithm, std::string_view id) const {
  const BackendInfo* const named = find_item(backends_, id.substr(0, id.find('/')));
  const bool is_of_a_mode = named != nullptr && !named->mode_of.empty();
  const std::vector<Variant> all = is_of_a_mode ? variants(algorithm, named->name) : variants(algorithm);
  if (const Variant* tuned = find_item(all, fmt::format("{}/tuned", id))) return *tuned;
  if (const auto first = std::ranges::find(all, id, &Variant::backend); first != all.end()) return *first;
  return item_named(all, id, fmt::format("{} has no variant", algorithm));
}

void Registry::add_sources(const SourceFiles& files) { sources_.push_back(&files); }

const std::string* Registry::source(std::string_view path) const {
  for (const SourceFiles* files : sources_) {
    if (const auto found = files->find(path); found != files->end()) return &found->second;
  }
  return nullptr;
}

Backend Registry::open(std::string_view backend) const { return open(backend, {}); }

Backend Registry::open(std::string_view backend, const OpenOptions& options) const {
  const BackendInfo& info = this->backend(backend);
  const FloatMode plain_ieee(Subnormals::keep);  // A driver's threads inherit it.
  return {*this, info.name, info.open(options)};
}

}  // namespace gpuduel
