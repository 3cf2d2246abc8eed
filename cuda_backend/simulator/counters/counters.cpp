#include "counters/counters.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "counters/requests.hpp"
#include "simulator/host_api.hpp"
#include "simulator/launch.hpp"

namespace gpuduel::simulator {
namespace {

double occupancy_of(unsigned threads, std::size_t shared_bytes) {
  const auto in_whole_warps = static_cast<int>((threads + warpSize - 1) / warpSize * warpSize);
  int blocks = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nullptr, in_whole_warps, shared_bytes);
  return static_cast<double>(blocks * in_whole_warps) / cudaDeviceProp{}.maxThreadsPerMultiProcessor;
}

}  // namespace

void Counters::begin_launch(std::string_view kernel) {
  launches_.push_back({{.kernel = std::string(kernel),
                        .blocks = std::uint64_t{gridDim.x} * gridDim.y * gridDim.z,
                        .threads_per_block = blockDim.x * blockDim.y * blockDim.z}});
}

void Counters::end_launch(std::size_t shared_bytes) {
  auto& [whole, by_code] = launches_.back();
  whole.shared_bytes = shared_bytes;
  whole.occupancy = occupancy_of(whole.threads_per_block, shared_bytes);
  for (Visits* visits : std::exchange(of_launch_, {}))
    by_code.emplace_back(visits->code, std::exchange(visits->counts, {}));
  for (const auto& [code, count] : std::exchange(barriers_, {}))
    by_code.emplace_back(code, Counts{.barriers = count});
  for (const auto& [code, counts] : by_code) whole.counts += counts;
}

void Counters::visit(const AccessSite& site, unsigned thread, Event event, const void* address,
                     unsigned bytes) {
  if (thread / warpSize != warp_) {
    end_requests();
    warp_ = thread / warpSize;
  }
  const std::size_t place = std::size_t{site.number} * event_kinds + static_cast<unsigned>(event);
  if (place >= visits_.size()) visits_.resize(2 * place + 1);
  if (visits_[place] == nullptr) visits_[place] = std::make_unique<Visits>(Visits{site.code, event});

  Visits& visits = *visits_[place];
  const unsigned lane = thread % warpSize;
  if (visits.requests == 0) {
    of_warp_.push_back(&visits);
    visits.bytes = bytes;
  }
  visits.requests = std::max(visits.requests, ++visits.by_lane[lane]);
  if (bytes != 0)
    visits.addresses[lane].push_back(static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(address)));
}

void Counters::end_requests() {
  for (Visits* visits : of_warp_) {
    Counts& counts = visits->counts;
    if (counts.warp_steps == 0) of_launch_.push_back(visits);
    const std::uint64_t all_visits =
        std::accumulate(visits->by_lane.begin(), visits->by_lane.end(), std::uint64_t{0});
    counts.warp_steps += visits->requests;
    counts.lane_steps += all_visits;
    if (visits->event == Event::global_atomic || visits->event == Event::shared_atomic)
      counts.atomics += all_visits;
    if (visits->event == Event::global_atomic) counts.global_atomics += all_visits;
    if (visits->bytes != 0) count_requests(*visits);
    visits->requests = 0;
    visits->by_lane = {};
  }
  of_warp_.clear();
}

void Counters::count_requests(Visits& visits) {
  for (std::uint32_t k = 0; k < visits.requests; ++k) {
    Request request{.bytes = visits.bytes};
    for (unsigned lane = 0; lane < warpSize; ++lane) {
      if (k >= visits.by_lane[lane]) continue;
      request.lanes |= 1U << lane;
      request.addresses[lane] = visits.addresses[lane][k];
    }
    switch (visits.event) {
      case Event::global_load: add_global_request(visits.counts.global_loads, request); break;
      case Event::global_store: add_global_request(visits.counts.global_stores, request); break;
      case Event::shared_load: add_shared_request(visits.counts.shared_loads, request, true); break;
      default: add_shared_request(visits.counts.shared_stores, request, false);
    }
  }
  for (std::vector<std::uint32_t>& of_lane : visits.addresses) of_lane.clear();
}

void Counters::pass_barrier(CodeAddress barrier) {
  end_requests();
  ++barriers_[barrier];
}

std::vector<LaunchCounts> Counters::resolve(SourceLines& lines) const {
  std::vector<LaunchCounts> resolved;
  std::vector<CodeAddress> codes;
  for (const Launch& launch : launches_) {
    for (const auto& [code, counts] : launch.by_code) codes.push_back(code);
  }
  lines.look_up(codes);

  for (const Launch& launch : launches_) {
    std::map<SourceLine, Counts> by_line;
    std::map<SourceLine, Counts> steps_by_line;
    for (const auto& [code, counts] : launch.by_code) {
      if (counts.has_accesses() || counts.barriers > 0) {
        by_line[lines.line_of({code})] += counts;
      } else if (lines.is_in_user_code(code)) {
        steps_by_line[lines.line_of({code})] += counts;
      }
    }
    // Where a line has accesses, their lanes say more than those of the branch that leads to them.
    for (const auto& [where, counts] : steps_by_line) {
      if (counts.active_lanes() < warpSize) by_line.try_emplace(where, counts);
    }
    LaunchCounts& whole = resolved.emplace_back(launch.whole);
    for (const auto& [where, counts] : by_line) whole.lines.push_back({where, counts});
  }
  return resolved;
}

}  // namespace gpuduel::simulator
