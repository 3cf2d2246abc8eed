// Counts what a GPU's profiler would. Lanes run one after another here, so a warp's k-th request at a site
// is put together afterwards, from the k-th visit that each lane has paid it since the warp last met.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "instrumentation/access_site.hpp"
#include "instrumentation/source_lines.hpp"
#include "simulator/findings.hpp"
#include "simulator/vectors.hpp"

namespace gpuduel::simulator {

enum class Event {
  global_load,
  global_store,
  shared_load,
  shared_store,
  global_atomic,
  shared_atomic,
  /// The start of a stretch of code with no branch in it.
  step,
};

class Counters {
 public:
  void begin_launch(std::string_view kernel);
  void end_launch(std::size_t shared_bytes);

  /// `bytes` is 1, 2, 4, 8 or 16, or 0 for an event that has no address.
  void visit(const AccessSite& site, unsigned thread, Event event, const void* address = nullptr,
             unsigned bytes = 0);

  /// The lanes of the running warp have come together, or can go no further.
  void end_requests();

  void pass_barrier(CodeAddress barrier);

  /// With the lines of each launch in order.
  std::vector<LaunchCounts> resolve(SourceLines& lines) const;
  void clear() { launches_.clear(); }

 private:
  static constexpr unsigned event_kinds = static_cast<unsigned>(Event::step) + 1;

  /// The visits that the running warp has paid one site, for one kind of event.
  struct Visits {
    CodeAddress code;
    Event event;
    unsigned bytes = 0;
    /// The most by any lane.
    std::uint32_t requests = 0;
    std::array<std::uint32_t, warpSize> by_lane{};
    std::array<std::vector<std::uint32_t>, warpSize> addresses;
    /// In this launch, without the visits above.
    Counts counts;
  };

  struct Launch {
    LaunchCounts whole;
    std::vector<std::pair<CodeAddress, Counts>> by_code;
  };

  static void count_requests(Visits& visits);

  /// By the site's number and the event.
  std::vector<std::unique_ptr<Visits>> visits_;
  std::vector<Visits*> of_warp_;
  std::vector<Visits*> of_launch_;
  unsigned warp_ = 0;
  std::map<CodeAddress, std::uint64_t> barriers_;
  std::vector<Launch> launches_;
};

}  // namespace gpuduel::simulator
