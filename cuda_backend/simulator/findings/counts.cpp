#include "simulator/findings.hpp"
#include "simulator/vectors.hpp"

namespace gpuduel::simulator {

double Counts::active_lanes() const {
  return warp_steps == 0 ? warpSize : static_cast<double>(lane_steps) / static_cast<double>(warp_steps);
}

std::uint64_t Counts::bank_conflicts() const {
  return shared_loads.transfers - shared_loads.ideal_transfers + shared_stores.transfers -
         shared_stores.ideal_transfers;
}

bool Counts::has_accesses() const {
  return global_loads.requests + global_stores.requests + shared_loads.requests + shared_stores.requests +
             atomics >
         0;
}

Counts& Counts::operator+=(const Counts& more) {
  for (const auto traffic :
       {&Counts::global_loads, &Counts::global_stores, &Counts::shared_loads, &Counts::shared_stores}) {
    (this->*traffic).requests += (more.*traffic).requests;
    (this->*traffic).transfers += (more.*traffic).transfers;
    (this->*traffic).ideal_transfers += (more.*traffic).ideal_transfers;
  }
  atomics += more.atomics;
  global_atomics += more.global_atomics;
  barriers += more.barriers;
  warp_steps += more.warp_steps;
  lane_steps += more.lane_steps;
  return *this;
}

}  // namespace gpuduel::simulator
