#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gpuduel/job.hpp>

namespace gpuduel {

struct Algorithm;
struct OpenOptions;
class Backend;
class Device;

struct BackendInfo {
  std::string name;
  std::string summary;
  /// Throws DeviceError, saying what is missing and how to get it.
  std::function<std::shared_ptr<Device>(const OpenOptions&)> open;
  /// The backend that a comparison replaces with this one when it has no device.
  std::string stands_in_for;
  /// Other people's libraries: they may decline any input, and their bits need not repeat.
  bool is_peer = false;
  /// The backend whose variants this one runs in another way, having none of its own. It may decline them.
  std::string mode_of;
};

/// Text by the paths that variants name as their sources. CMake's gpuduel_embed_sources makes one.
using SourceFiles = std::map<std::string, std::string, std::less<>>;

/// The algorithms, backends and variants that a program knows. Nothing registers itself.
class Registry {
 public:
  /// Starts with the `cpu` backend.
  Registry();

  /// Also adds the algorithm's `cpu/reference` variant, if it has a reference.
  void add(Algorithm algorithm);
  void add(BackendInfo backend);
  void add(Variant variant);
  /// For reports, which show the code that was measured. `files` must outlive the registry and its copies.
  void add_sources(const SourceFiles& files);

  /// The program whose `compare` knows these algorithms. A failed test names it in the command to replay.
  void set_program(std::string name) { program_ = std::move(name); }
  const std::string& program() const { return program_; }

  const std::vector<std::shared_ptr<const Algorithm>>& algorithms() const { return algorithms_; }
  const std::vector<BackendInfo>& backends() const { return backends_; }

  // Each of these throws InputError for an unknown name, listing the known ones.
  const std::shared_ptr<const Algorithm>& algorithm(std::string_view name) const;
  const BackendInfo& backend(std::string_view name) const;

  /// By an id such as "gl/textbook". A backend's name alone means its `tuned` variant, or else its first.
  Variant variant(std::string_view algorithm, std::string_view id) const;

  /// In the order of the backends. Those of a mode are not repeated here, although `variant` knows them.
  std::vector<Variant> variants(std::string_view algorithm) const;

  /// Those that one backend runs, which may be a mode of another.
  std::vector<Variant> variants(std::string_view algorithm, std::string_view backend) const;

  /// Null when no such file was added.
  const std::string* source(std::string_view path) const;

  Backend open(std::string_view backend) const;
  Backend open(std::string_view backend, const OpenOptions& options) const;

 private:
  std::vector<std::shared_ptr<const Algorithm>> algorithms_;
  std::vector<BackendInfo> backends_;
  std::vector<Variant> variants_;
  std::vector<const SourceFiles*> sources_;
  std::string program_ = "gpuduel";
};

}  // namespace gpuduel
